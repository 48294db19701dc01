"""Files as each release saved them must open whole. write_release_files.py says how they were made."""
import json
import tarfile
from pathlib import Path

import pytest
from editor import Editor
from samples import share_that_differs
from test_jobs import contents
from write_release_files import BUILD, JOB, PLACE, SCENE, STILL

ARCHIVES = sorted((Path(__file__).parent / "releases").glob("*.tar.xz"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name[:7], autouse=True)
def saved_files(request, kiln):
    """Unpacks them as if they had been made in the test's own folder."""
    with tarfile.open(request.param) as archive:
        archive.extractall(kiln.folder)
    for file in [kiln.folder / "job/job.json", kiln.folder / "site/.kiln/ledger.json", *kiln.folder.rglob("*.origin")]:
        file.write_text(file.read_text().replace(str(PLACE), str(kiln.folder)))
    snapshot = kiln.folder / "job/snapshot"
    moved = snapshot / kiln.folder.relative_to("/")
    moved.parent.mkdir(parents=True, exist_ok=True)
    (snapshot / PLACE.relative_to("/")).rename(moved)


def test_a_scene_draws_as_it_did_and_is_saved_whole(kiln, open_window):
    assert kiln.run("render", "scene.kiln", *STILL, "-o", "now.png").stderr == ""
    assert share_that_differs(kiln.read_picture("now.png"), kiln.read_picture("scene.png")) < 0.002
    before = json.loads((kiln.folder / "scene.kiln").read_text())
    assert [node["shape"] for node in before["nodes"]] == [node["shape"] for node in SCENE["nodes"]]
    for backup in kiln.folder.glob("state/kiln/unsaved/*"):
        backup.unlink()
    assert Editor(kiln, open_window, "scene.kiln").saved() == before


def test_an_editor_backup_is_offered_and_restored(kiln, open_window):
    expected = json.loads((kiln.folder / "scene.kiln").read_text())
    for node in expected["nodes"]:
        node["position"][1] += 3
    editor = Editor(kiln, open_window, None)
    editor.file = kiln.folder / "scene.kiln"
    editor.answer("Return")
    assert editor.saved() == expected


@pytest.mark.parametrize("resumption", [JOB, ("job", "run", "job", "--device", "cpu")], ids=["render", "job run"])
def test_a_half_done_job_resumes_and_keeps_its_chunks(kiln, resumption):
    assert kiln.run("job", "status", "job", "--missing").stdout.split() == ["1", "3"]
    done = {file: file.read_bytes() for file in (kiln.folder / "job/chunks").glob("*.json")}
    kiln.run(*resumption)
    assert done == {file: file.read_bytes() for file in done}
    kiln.run(*JOB[:JOB.index("-o")], "-o", "plain.mkv", "--device", "cpu")
    assert (kiln.frames("climb.mkv") == kiln.frames("plain.mkv")).all()
    assert contents(kiln, "climb.mkv")[1] == contents(kiln, "plain.mkv")[1]


def test_a_built_folder_is_known_as_kilns_own(kiln):
    site = kiln.folder / "site"
    mine = kiln.write("site/notes.txt", "mine")
    names = {file.name for file in site.iterdir()}
    kiln.run(*BUILD)
    assert {file.name for file in site.iterdir()} == names and mine.read_text() == "mine"
    kiln.run(*BUILD, "--set", "level=1")
    assert kiln.frames("site/short.mp4")[2, 0, 0, 0] > 240


def test_an_edited_file_of_a_built_folder_is_still_protected(kiln):
    kiln.write("site/description.txt", "my own words")
    assert "has changed since Kiln made it" in kiln.fails(*BUILD)
