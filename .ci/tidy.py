"""Runs clang-tidy on the project's C++ files, or on those named, and remembers which passed.

Most of clang-tidy's time goes on library headers, so files are checked in the groups of the unity build.
Usage: tidy.py BUILD_FOLDER [FILE...]
"""
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
CONFIGURATION = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-tidy"
# Warnings are the build's business. Without the precompiled header, a missing #include shows.
DROPPED_FLAGS = re.compile(r" -W\S+| -Xclang -include(-pch)? -Xclang \S+")


@dataclass
class Unit:
    sources: list[str]
    flags: list[str]
    mark: Path


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def read_dependencies(build: Path) -> dict[str, list[Path]]:
    """For each object file that is up to date, the files that the compiler read."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    blocks = [block.splitlines() for block in listing.split("\n\n")]
    return {lines[0].partition(": #deps")[0]: [build / line.strip() for line in lines[1:]]
            for lines in blocks if lines and lines[0].endswith("(VALID)")}


def list_units(build: Path) -> list[Unit]:
    settings = subprocess.check_output([TIDY, "--version"]) + digest(CONFIGURATION)
    dependencies = read_dependencies(build)
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        grouped = re.findall(r'^#include "(.+\.cpp)"', file.read_text(), re.MULTILINE)
        sources = [source for source in grouped or [str(file)] if not Path(source).is_relative_to(build)]
        if not sources:
            continue
        words = shlex.split(DROPPED_FLAGS.sub("", entry["command"]))
        flags = words[1:words.index("-o")]
        read = dependencies.get(words[words.index("-o") + 1])
        contents = b"".join(digest(path) for path in read if "CMakeFiles" not in path.parts) if read else os.urandom(16)
        key = settings + " ".join(flags).encode().replace(bytes(ROOT), b"") + contents
        units.append(Unit(sources, flags, PASSED / hashlib.sha256(key).hexdigest()))
    return units


def passes(unit: Unit) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as file:
        file.writelines(f'#include "{source}"  // NOLINT(bugprone-suspicious-include)\n' for source in unit.sources)
        file.flush()
        result = subprocess.run([TIDY, "--quiet", f"--config-file={CONFIGURATION}", file.name, "--", *unit.flags],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        print(result.stdout, flush=True)
    else:
        unit.mark.touch()
    return not result.returncode


def main(build: str, *names: str) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    tracked = subprocess.check_output(["git", "-C", ROOT, "ls-files", "*.cpp"], text=True).splitlines()
    wanted = {str(Path(name).resolve()) for name in names} or {str(ROOT / name) for name in tracked}
    units = [unit for unit in list_units(Path(build).resolve()) if not names or wanted.intersection(unit.sources)]
    if unbuilt := wanted.difference(*(unit.sources for unit in units)):
        sys.exit(f"clang-tidy cannot check what '{build}' does not compile: {' '.join(sorted(unbuilt))}")
    stale = sorted((unit for unit in units if not unit.mark.exists()), key=lambda unit: -len(unit.sources))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, stale)).count(False)
    print(f"clang-tidy: {len(units)} groups of files, {len(stale)} of them checked anew; "
          + (f"findings in {failures}" if failures else "no findings"))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
