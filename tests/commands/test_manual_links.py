"""The manual's links lead somewhere, and its pages for users stay out of the source."""
import re

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    return [link.partition("#")[::2] for link in re.findall(r"\]\(([^):]+)\)", prose)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in links_of(page):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), (name, anchor)
    if page.name != "architecture.md" and page.parent.name != "contributing":
        assert not re.search(r"(?<![/\w])src/(?!water)", page.read_text())


def test_every_page_and_picture_is_linked_to():
    linked = {(page.parent / name).resolve() for page in PAGES for name, _ in links_of(page)}
    assert {path for path in (ROOT / "docs").rglob("*") if path.is_file()} <= linked
