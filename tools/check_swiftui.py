#!/usr/bin/python3
"""Translates the one-pass GLSL shaders below a folder for SwiftUI, and compares each result with its original.

A shader passes if it translates, `kiln check --xcode` finds no error, and the two pictures agree within 30 dB under
`--math portable`. Every input of both is given the same picture. Failures are listed by cause.
"""
import argparse
import itertools
import json
import math
import random
from pathlib import Path

import numpy as np
from corpus import PROGRAM, Result, print_failures, run_kiln
from PIL import Image

LEAST_DECIBELS = 30


def is_one_pass(file: Path) -> bool:
    """Only Shadertoy's JSON says so without being compiled."""
    if file.suffix != ".json":
        return file.suffix in (".glsl", ".frag", ".fs")
    document = json.loads(file.read_text(errors="replace"))
    passes = document.get("Shader", document).get("renderpass", [])
    reads_buffer = any(each.get("ctype", each.get("type")) == "buffer" for tab in passes for each in tab["inputs"])
    return [tab["type"] for tab in passes if tab["type"] not in ("common", "sound")] == ["image"] and not reads_buffer


def write_input(path: Path, size: str) -> None:
    """Smooth, and with no seam when it repeats."""
    width, height = map(int, size.split("x"))
    y, x = np.indices((height, width)) * 2 * math.pi
    waves = [np.sin(x / width), np.cos(y / height + 1), np.sin(x / width + y / height + 2)]
    Image.fromarray((128 + 100 * np.dstack(waves)).astype(np.uint8)).save(path)


def decibels_between(one: Path, other: Path) -> float:
    first, second = (np.asarray(Image.open(path).convert("RGBA").convert("RGBa"), float) for path in (one, other))
    error = float(np.mean((first - second)[..., :3] ** 2))
    return 10 * math.log10(255 ** 2 / error) if error else math.inf


def render(options: argparse.Namespace, source: Path, picture: Path, has_inputs: bool) -> str:
    inputs = []
    if has_inputs:
        description, _ = run_kiln(options, "check", "--json", source)
        entries = json.loads(description)["entries"] if description else []
        inputs = [f"--input={each['name']}={options.output / 'input.png'}"
                  for entry in entries for each in entry["inputs"]]
    return run_kiln(options, "render", source, *inputs, "--size", options.size, f"--time={options.time}",
                    "--device", "cpu", "--math", "portable", "-o", picture)[1]


def first_fault(options: argparse.Namespace, file: Path) -> str:
    metal = options.output / f"{file.stem}.metal"
    original, copy = metal.with_suffix(".glsl.png"), metal.with_suffix(".png")
    error = run_kiln(options, "translate", file, "--to", "swiftui", "--device", "cpu", "-o", metal)[1]
    error = error or run_kiln(options, "check", "--xcode", metal)[1]
    if error:
        return error
    has_inputs = "SwiftUI::Layer" in metal.read_text(errors="replace")
    if not original.exists() and (error := render(options, file, original, has_inputs)):
        return error.replace("error: ", "error: the original: ")
    if error := render(options, metal, copy, has_inputs):
        return error
    decibels = decibels_between(original, copy)
    kind = "layer effects" if has_inputs else "fills"
    return "" if decibels >= LEAST_DECIBELS else f"error: the pictures of {kind} differ, at {decibels:.0f} dB"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="for the translations and pictures")
    parser.add_argument("--pattern", default="*", help="of the files' names")
    parser.add_argument("--sample", type=int, help="tries a seeded choice of this many")
    parser.add_argument("--skip", type=int, default=0, help="leaves out this many of them, to resume a run")
    parser.add_argument("--size", default="64x36")
    parser.add_argument("--time", type=float, default=1.5)
    parser.add_argument("--timeout", type=float, default=120)
    parser.add_argument("--kiln", type=Path, default=PROGRAM)
    options = parser.parse_args()

    options.output.mkdir(parents=True, exist_ok=True)
    write_input(options.output / "input.png", options.size)
    files = sorted(file for file in options.folder.rglob(options.pattern) if file.is_file())
    random.Random(1).shuffle(files)
    results: list[Result] = []
    for file in itertools.islice(filter(is_one_pass, files), options.skip, options.sample):
        results.append(Result(file.relative_to(options.folder), error=first_fault(options, file)))
        print(file.name, results[-1].error or "passed", flush=True)
    print_failures(results)
    passed = sum(not result.error for result in results)
    print(f"{passed} of {len(results)} passed")
    return 0 if passed == len(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
