#!/usr/bin/python3
"""Extrudes every SVG in a folder, looks at it from above, and compares that with rsvg-convert's drawing.

A pixel agrees if both are more than half opaque there, or neither is. The exit status is 1 unless 99% of the files
agree in 99% of their pixels.
"""
import argparse
import io
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 256
# The reference is drawn this many times larger, to find the box round its ink.
ZOOM = 4
COLUMNS = 6
PAD = 8

Mask = NDArray[np.bool_]


def reference(file: Path) -> tuple[Mask, dict[str, object]]:
    """The drawing, and a node that covers the same pixels of a tile whose corner is the origin."""
    side = str(SIDE * ZOOM)
    png = subprocess.check_output(["rsvg-convert", "-a", "-w", side, "-h", side, file])
    large = Image.new("L", (SIDE * ZOOM,) * 2)
    large.paste(Image.open(io.BytesIO(png)).convert("RGBA").getchannel("A"))
    left, top, right, bottom = np.divide(large.point(lambda alpha: alpha > 16).getbbox() or (0, 0, 1, 1), ZOOM)
    node = {"shape": "svg", "file": file.name, "size": max(right - left, bottom - top), "height": 2,
            "position": [(left + right) / 2, 0, (top + bottom) / 2]}
    return np.asarray(large.reduce(ZOOM)) > 127, node


def agreements(kiln: Path, files: list[Path], scratch: Path) -> list[float]:
    """The files share one picture. One that Kiln refuses agrees in nothing."""
    pitch = SIDE + PAD
    corners = [(number % COLUMNS * pitch, number // COLUMNS * pitch) for number in range(len(files))]
    masks, nodes = zip(*map(reference, files))
    half = COLUMNS * pitch / 2
    scene = {"kiln": 1, "background": "transparent", "ground": {"visible": False}, "fog": 0, "softness": 1,
             "camera": {"position": [half, 1000, half], "target": [half, 0, half], "orthographic": True,
                        "fov": 2 * math.degrees(math.atan(half / 1000))},
             "nodes": [{"shape": "group", "position": [x, 0, y], "children": [node]}
                       for (x, y), node in zip(corners, nodes)]}
    (scratch / "icons.kiln").write_text(json.dumps(scene))
    run = subprocess.run([kiln, "render", scratch / "icons.kiln", "-I", files[0].parent, "--samples", "1",
                          "--size", f"{COLUMNS * pitch}x{COLUMNS * pitch}", "-o", scratch / "icons.png"],
                         capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stderr, end="")
        return [agreements(kiln, [file], scratch)[0] for file in files] if len(files) > 1 else [0]
    drawn = np.asarray(Image.open(scratch / "icons.png").getchannel("A")) > 127
    return [float((drawn[y:y + SIDE, x:x + SIDE] == mask).mean()) for (x, y), mask in zip(corners, masks)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth file")
    parser.add_argument("--kiln", type=Path, default=Path(__file__).resolve().parents[1] / "build/kiln")
    options = parser.parse_args()
    files = sorted(options.folder.resolve().glob("*.svg"))[::options.every]
    shares: list[float] = []
    with tempfile.TemporaryDirectory() as scratch:
        for first in range(0, len(files), COLUMNS ** 2):
            batch = files[first:first + COLUMNS ** 2]
            for file, share in zip(batch, agreements(options.kiln, batch, Path(scratch))):
                shares.append(share)
                if share < 0.99:
                    print(f"{file.name}: {share:.2%}", flush=True)
    good = sum(share >= 0.99 for share in shares)
    print(f"{good} of {len(files)} agree in 99% of pixels; the median is {np.median(shares):.2%}")
    return int(good < 0.99 * len(files))


if __name__ == "__main__":
    sys.exit(main())
