"""What `cmake --install` puts in place, judged by the tools that read it."""
import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("usr")
    result = subprocess.run(["cmake", "--install", PROGRAM.parent, "--prefix", prefix], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return prefix


def test_the_installed_program_renders_an_installed_example(prefix, kiln):
    subprocess.run([prefix / "bin/kiln", "render", prefix / "share/kiln/examples/lattice.metal", "--size", "16x8", "-o",
                    "a.png"], cwd=kiln.folder, env=kiln.environment, check=True)
    assert (kiln.read_picture("a.png") == kiln.picture(ROOT / "examples/lattice.metal")).all()
    assert "Apache" in (prefix / "share/doc/kiln/notices/llvm-19-dev.txt").read_text()
    entries = list(prefix.glob("share/applications/*.desktop"))
    assert entries and subprocess.check_output(["desktop-file-validate", *entries]) == b""


def test_the_man_page_has_every_option(prefix, kiln):
    source = subprocess.check_output(["zcat", prefix / "share/man/man1/kiln.1.gz"])
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=source, capture_output=True, check=True)
    assert page.stderr == b""
    for command in "render", "apply", "build", "translate", "job", "mesh":
        for option in re.findall(r"--[a-z-]+", kiln.run(command, "--help").stdout):
            assert option == "--help" or option in page.stdout.decode()


@pytest.mark.parametrize("line, offers", [
    ("tr", "translate"), ("render a.metal --sl", "--slurm"), ("build --ou", "--output"),
    ("translate --to s", "shadertoy spirv"), ("render --device c", "cpu"), ("render a", "")])
def test_completion_in_bash(prefix, line, offers):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _kiln "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    command = ["bash", "-c", script, prefix / "share/bash-completion/completions/kiln", PROGRAM, *line.split()]
    assert subprocess.check_output(command, text=True).strip() == offers


def test_completion_knows_every_starter(prefix, kiln):
    kinds = re.search(r'new\) choices="(.*)"', (prefix / "share/bash-completion/completions/kiln").read_text())[1]
    assert ", ".join(kinds.split()[:-1]) in kiln.fails("new", "?", "a", status=2)


def test_the_page_of_commands_is_current(kiln):
    kiln.run("manual", "-o", "commands.md")
    assert (kiln.folder / "commands.md").read_text() == (ROOT / "docs/commands.md").read_text()
