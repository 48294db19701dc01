#!/usr/bin/python3
"""Checks the debugger on every shader below a folder.

It traces a few pixels of each and compares their colours with a 16-bit render. With --hazards it prints each shader's
undefined results instead, to be read beside the code. The exit status is 1 if a colour differs or the debugger fails.
"""
import argparse
import json
import math
import random
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus

PIXELS = 3


def clip_options(options: argparse.Namespace) -> list[str]:
    return ["--size", options.size, f"--time={options.time}", "--device", options.device, "--math", options.math,
            *(f"-I{folder}" for folder in options.include)]


def as_stored(number: float | str) -> float:
    """A colour as a 16-bit file holds it. The JSON has NaN and infinity as text."""
    value = float(number)
    return 0 if math.isnan(value) else min(max(value, 0), 1) * 65535


def compare_pixels(options: argparse.Namespace, file: Path) -> tuple[str, str]:
    """Gives "same", "differs", "failed" or "not drawn", and the reason."""
    picture = options.output / "pictures" / f"{'--'.join(file.relative_to(options.folder).parts)}.png"
    if error := corpus.run_kiln(options, "render", file, *clip_options(options), "--depth", "16", "-o", picture)[1]:
        return "not drawn", error
    rendered = subprocess.check_output(["ffmpeg", "-v", "error", "-i", picture, "-f", "rawvideo", "-pix_fmt",
                                        "rgba64le", "-"])
    width, height = map(int, options.size.split("x"))
    for index in random.Random(file.name).sample(range(width * height), PIXELS):
        pixel = f"{index % width},{index // width}"
        trace, error = corpus.run_kiln(options, "debug", file, *clip_options(options), "--pixel", pixel, "--json")
        if error:
            return "failed", error
        traced = [as_stored(number) for number in json.loads(trace)["color"][:3]]
        drawn = struct.unpack_from("<3H", rendered, index * 8)
        if any(abs(one - other) > 0.51 for one, other in zip(traced, drawn)):
            return "differs", f"pixel {pixel} is traced as {traced} and drawn as {drawn}"
    return "same", ""


def list_hazards(options: argparse.Namespace, file: Path) -> tuple[str, str]:
    try:
        done = subprocess.run([options.kiln, "debug", file, *clip_options(options), "--json"], capture_output=True,
                              text=True, errors="replace", timeout=options.timeout)
    except subprocess.TimeoutExpired:
        return "failed", f"took more than {options.timeout} s"
    if not done.stdout:
        return "failed", done.stderr
    return ("has hazards", "\n" + done.stderr) if json.loads(done.stdout)["hazards"] else ("clean", "")


def main() -> int:
    parser = corpus.make_parser(__doc__, "debugger")
    parser.add_argument("--kiln", type=Path, default=corpus.PROGRAM, help="default: build/kiln")
    parser.add_argument("--hazards", action="store_true")
    options = parser.parse_args()
    files = corpus.list_files(options)
    corpus.prepare(options)
    check = list_hazards if options.hazards else compare_pixels
    outcomes = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for file, (outcome, reason) in zip(files, pool.map(lambda each: check(options, each), files)):
            outcomes.append(outcome)
            if reason:
                print(f"{outcome}: {file.relative_to(options.folder)}: {reason}", flush=True)
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in sorted(set(outcomes))))
    return 1 if {"differs", "failed"} & set(outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
