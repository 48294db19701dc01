#!/usr/bin/env python3
"""Draws Shadertoy exports that need no media with Kiln and with Chromium's WebGL 2, and reports how well they agree.

Shaders that the browser cannot draw are left out. The browser's pictures are kept in the output folder and used again.
"""
import argparse
import base64
import html
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageDraw, ImageStat

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT, FPS, FRAMES = 256, 144, 10, 14
BATCH = 10
GOOD_DECIBELS = 30


def passes_of(file: Path) -> list[Any]:
    document = json.loads(file.read_text())
    return list(document.get("Shader", document).get("renderpass", []))


def needs_no_media(file: Path) -> bool:
    passes = passes_of(file)
    inputs = [source for one in passes for source in one["inputs"]]
    return (any(one["type"] == "image" for one in passes) and all(one["type"] != "cubemap" for one in passes)
            and all(source.get("ctype") == "buffer" for source in inputs))


def draw_in_browser(options: argparse.Namespace, files: list[Path]) -> list[str]:
    """For each file, a data URL or why there is none."""
    job = json.dumps({"width": WIDTH, "height": HEIGHT, "fps": FPS, "frames": FRAMES,
                      "shaders": [passes_of(file) for file in files]}).replace("<", "\\u003c")
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(f'<body><script id="job" type="application/json">{job}</script>'
                        f'<script src="{(ROOT / "tools" / "webgl_reference.js").as_uri()}"></script>')
        command = ["timeout", "--kill-after=2", str(options.timeout), options.chromium, "--headless", "--dump-dom",
                   "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run", "--disable-quic",
                   "--disable-background-networking", "--disable-component-update", "--disable-sync",
                   f"--user-data-dir={folder}", *(["--no-sandbox"] if os.geteuid() == 0 else []), page.as_uri()]
        found = re.search(r"<body>(\[.*\])", subprocess.run(command, capture_output=True, text=True).stdout)
    if found:
        return list(json.loads(html.unescape(found[1])))
    if len(files) == 1:
        return ["the browser gave no answer in time"]
    return [answer for file in files for answer in draw_in_browser(options, [file])]


def find_references(options: argparse.Namespace, files: list[Path]) -> list[Path]:
    drawn: list[Path] = []
    while files and len(drawn) < options.sample:
        batch = [files.pop() for _ in range(min(BATCH, len(files), options.sample - len(drawn)))]
        unknown = [file for file in batch if not any(options.output.glob(f"{file.stem}.browser.*"))]
        for file, answer in zip(unknown, draw_in_browser(options, unknown) if unknown else []):
            if answer.startswith("data:"):
                (options.output / f"{file.stem}.browser.png").write_bytes(base64.b64decode(answer.partition(",")[2]))
            else:
                (options.output / f"{file.stem}.browser.txt").write_text(answer)
        drawn += [file for file in batch if (options.output / f"{file.stem}.browser.png").exists()]
    return drawn


def pictures_of(options: argparse.Namespace, file: Path) -> list[Image.Image]:
    return [Image.open(options.output / f"{file.stem}.{by}.png").convert("RGB") for by in ("browser", "kiln")]


def agreement(options: argparse.Namespace, file: Path) -> float:
    """Peak signal to noise in decibels, or 0 if Kiln fails."""
    picture = options.output / f"{file.stem}.kiln.png"
    Image.new("RGB", (WIDTH, HEIGHT)).save(picture)
    done = subprocess.run([options.kiln, "render", file, "--size", f"{WIDTH}x{HEIGHT}", "--fps", str(FPS), "--time",
                           str((FRAMES - 1) / FPS), "--device", options.device, "-o", picture])
    noise = math.hypot(*ImageStat.Stat(ImageChops.difference(*pictures_of(options, file))).rms) / math.sqrt(3)
    return 20 * math.log10(255 / max(noise, 1e-3)) if done.returncode == 0 else 0


def write_sheet(options: argparse.Namespace, misses: list[tuple[float, Path]]) -> None:
    sheet = Image.new("RGB", ((WIDTH * 2 + 8) * 3, (HEIGHT + 16) * -(-len(misses) // 3)), "#333")
    for place, (decibels, file) in enumerate(misses):
        x, y = (WIDTH * 2 + 8) * (place % 3), (HEIGHT + 16) * (place // 3)
        for side, picture in enumerate(pictures_of(options, file)):
            sheet.paste(picture, (x + side * WIDTH, y))
        ImageDraw.Draw(sheet).text((x, y + HEIGHT + 2), f"{file.stem}: {decibels:.1f} dB, browser then Kiln")
    sheet.save(options.output / "misses.png")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / "webgl", help="default: build/webgl")
    parser.add_argument("--sample", type=int, default=200, metavar="N", help="shaders, chosen at random (200)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each start of the browser (60)")
    parser.add_argument("--kiln", default=ROOT / "build" / "kiln")
    parser.add_argument("--chromium", default="chromium")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)

    files = [file for file in sorted(options.folder.rglob("*.json")) if needs_no_media(file)]
    random.Random(options.seed).shuffle(files)
    results = sorted((agreement(options, file), file) for file in find_references(options, files))
    misses = [(decibels, file) for decibels, file in results if decibels < GOOD_DECIBELS]
    for decibels, file in misses:
        print(f"{decibels:5.1f} dB  {file}")
    if misses:
        write_sheet(options, misses)
    with_buffers = sum(any(one["type"] == "buffer" for one in passes_of(file)) for _, file in results)
    print(f"{len(results) - len(misses)} of {len(results)} agree at {GOOD_DECIBELS} dB; {with_buffers} have buffers")
    return 1 if misses or not results else 0


if __name__ == "__main__":
    sys.exit(main())
