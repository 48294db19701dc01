"""Runs clang-tidy on the project's C++ files, or on those named, and remembers which passed.

Most of clang-tidy's time goes on library headers, so the files of a folder are checked as one translation unit. A file
whose private names clash with an earlier one's is moved to a further unit.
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
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
CONFIGURATION = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-tidy"


@dataclass
class Source:
    path: str
    flags: tuple[str, ...]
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


def list_sources(build: Path) -> list[Source]:
    settings = subprocess.check_output([TIDY, "--version"]) + digest(CONFIGURATION)
    dependencies = read_dependencies(build)
    sources = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if Path(entry["file"]).is_relative_to(build):
            continue
        words = shlex.split(entry["command"])
        # Warnings are the build's business, and -Wshadow would see names from other files.
        flags = tuple(word for word in words[1:words.index("-o")] if not word.startswith("-W"))
        read = dependencies.get(words[words.index("-o") + 1])
        contents = b"".join(map(digest, read)) if read else os.urandom(16)
        key = settings + " ".join(flags).encode().replace(bytes(ROOT), b"") + contents
        sources.append(Source(entry["file"], flags, PASSED / hashlib.sha256(key).hexdigest()))
    return sources


def run_together(command: list[str], sources: list[Source]) -> "subprocess.CompletedProcess[str]":
    """Runs `command`, with {} standing for a file that includes all of `sources`."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{source.path}"  // NOLINT(bugprone-suspicious-include)\n' for source in sources)
        unit.flush()
        words = [unit.name if word == "{}" else word for word in command]
        return subprocess.run([*words, *sources[0].flags], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def find_clashes(sources: list[Source]) -> list[Source]:
    if len(sources) == 1:
        return []
    result = run_together(["clang++-19", "-fsyntax-only", "-ferror-limit=0", "-w", "{}"], sources)
    named = re.findall(r"^(.+?):\d+:\d+: error", result.stdout, re.MULTILINE)
    clashes = [source for source in sources[1:] if source.path in named]
    return clashes or (sources[len(sources) // 2:] if result.returncode else [])


def check(sources: list[Source]) -> int:
    """Returns the number of units with findings."""
    later: list[Source] = []
    while clashes := find_clashes(sources):
        later += clashes
        sources = [source for source in sources if source not in clashes]
    result = run_together([TIDY, "--quiet", f"--config-file={CONFIGURATION}", "{}", "--"], sources)
    if result.returncode:
        print(result.stdout, flush=True)
    else:
        for source in sources:
            source.mark.touch()
    return bool(result.returncode) + (check(later) if later else 0)


def main(build: str, *names: str) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    wanted = {str(Path(name).resolve()) for name in names}
    sources = [source for source in list_sources(Path(build).resolve()) if not wanted or source.path in wanted]
    folders = defaultdict(list)
    for source in sources:
        if not source.mark.exists():
            folders[source.flags, Path(source.path).relative_to(ROOT).parts[:2]].append(source)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = sum(pool.map(check, sorted(folders.values(), key=len, reverse=True)))
    print(f"clang-tidy: {len(sources)} files, {sum(map(len, folders.values()))} of them checked anew; "
          + (f"findings in {failures} units" if failures else "no findings"))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
