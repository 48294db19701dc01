"""Runs clang-tidy on the project's C++ files, or on those named, and remembers which passed.

A file is checked again only when it, a header it includes, its compiler flags or the configuration has changed.
Usage: tidy.py BUILD_FOLDER [FILE...]
"""
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-tidy"


def fingerprint(entry: dict[str, str], settings: bytes) -> str:
    compile_only = shlex.split(entry["command"])
    flags = compile_only[: compile_only.index("-o")]
    text = subprocess.run([*flags, "-E", "-C", entry["file"]], cwd=entry["directory"], capture_output=True).stdout
    flag_text = " ".join(flag for flag in flags if flag != "-Werror").encode()
    return hashlib.sha256(settings + (flag_text + text).replace(bytes(ROOT), b"")).hexdigest()


def check(entry: dict[str, str], build: str, settings: bytes) -> bool:
    mark = PASSED / fingerprint(entry, settings)
    if mark.exists():
        return True
    result = subprocess.run([TIDY, "--quiet", "-p", build, entry["file"]], capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main(build: str, *names: str) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    wanted = {Path(name).resolve() for name in names}
    entries = [
        entry
        for entry in json.loads(Path(build, "compile_commands.json").read_text())
        if not Path(entry["file"]).is_relative_to(Path(build).resolve())
        and (not wanted or Path(entry["file"]) in wanted)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: check(entry, build, settings), entries))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
