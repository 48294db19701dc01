#!/usr/bin/python3
"""Draws Shadertoy exports that need no media with Kiln and with Chromium's WebGL 2, and reports how well they agree.

Shaders that the browser cannot draw are left out. The browser's pictures are kept in the output folder and used again.
"""
import argparse
import base64
import html
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from compare_pictures import compare_folders

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT, FPS, FRAMES = 256, 144, 10, 14
BATCH = 10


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
                   f"--use-angle={options.angle}", "--enable-gpu", "--ignore-gpu-blocklist",
                   "--enable-unsafe-swiftshader", "--no-first-run", "--disable-quic", "--disable-sync",
                   "--disable-background-networking", "--disable-component-update",
                   f"--user-data-dir={folder}", *(["--no-sandbox"] if os.geteuid() == 0 else []), page.as_uri()]
        environment = {**os.environ, "EGL_PLATFORM": "surfaceless"}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        found = re.search(r"<body>(\[.*\])", done.stdout)
    if found:
        return list(json.loads(html.unescape(found[1])))
    if len(files) == 1:
        return ["the browser gave no answer in time"]
    return [answer for file in files for answer in draw_in_browser(options, [file])]


def find_references(options: argparse.Namespace, files: list[Path]) -> list[Path]:
    folder = options.output / "browser"
    drawn: list[Path] = []
    while files and len(drawn) < options.sample:
        batch = [files.pop() for _ in range(min(BATCH, len(files), options.sample - len(drawn)))]
        unknown = [file for file in batch if not any(folder.glob(f"{file.stem}.*"))]
        for file, answer in zip(unknown, draw_in_browser(options, unknown) if unknown else []):
            if answer.startswith("data:"):
                (folder / f"{file.stem}.png").write_bytes(base64.b64decode(answer.partition(",")[2]))
            else:
                (folder / f"{file.stem}.txt").write_text(answer)
        drawn += [file for file in batch if (folder / f"{file.stem}.png").exists()]
    return drawn


def draw_in_kiln(options: argparse.Namespace, file: Path) -> None:
    picture = options.output / "kiln" / f"{file.stem}.png"
    picture.unlink(missing_ok=True)
    subprocess.run([options.kiln, "render", file, "--size", f"{WIDTH}x{HEIGHT}", "--fps", str(FPS), "--time",
                    str((FRAMES - 1) / FPS), "--device", options.device, "-o", picture])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / "webgl", help="default: build/webgl")
    parser.add_argument("--sample", type=int, default=200, metavar="N", help="shaders, chosen at random (200)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each start of the browser (60)")
    parser.add_argument("--kiln", default=ROOT / "build" / "kiln")
    parser.add_argument("--chromium", default="chromium")
    parser.add_argument("--angle", choices=["gl-egl", "swiftshader"], default="gl-egl",
                        help="what the browser draws with: the system's OpenGL (the default), or its own SwiftShader")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    for folder in ("browser", "kiln"):
        (options.output / folder).mkdir(parents=True, exist_ok=True)

    files = [file for file in sorted(options.folder.rglob("*.json")) if needs_no_media(file)]
    random.Random(options.seed).shuffle(files)
    drawn = find_references(options, files)
    for file in drawn:
        draw_in_kiln(options, file)
    print(f"{sum(any(one['type'] == 'buffer' for one in passes_of(file)) for file in drawn)} have buffers")
    agree = compare_folders(options.output / "browser", options.output / "kiln", options.output / "misses.png")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
