#!/usr/bin/python3
"""Imports every OBJ in a folder into a scene, meshes that again, and compares the volumes.

The exit status is 1 if a closed model is refused, or comes back with a volume that is more than 1% off.
"""
import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np


def volume_if_closed(file: Path) -> float | None:
    lines = [words for line in file.read_text(errors="replace").splitlines() if (words := line.split())]
    places, vertex = np.unique(np.array([words[1:4] for words in lines if words[0] == "v"], float), axis=0,
                               return_inverse=True)
    polygons = [[int(vertex.flat[int(corner.split("/")[0]) - 1]) for corner in words[1:]]
                for words in lines if words[0] == "f"]
    edges = Counter(edge for polygon in polygons for edge in zip(polygon, polygon[1:] + polygon[:1]))
    if any(edges[end, start] != count for (start, end), count in edges.items()):
        return None
    triangles = [(polygon[0], *pair) for polygon in polygons for pair in zip(polygon[1:], polygon[2:])]
    return abs(float(np.linalg.det((places - places.mean(axis=0))[np.array(triangles)]).sum())) / 6


def volume_of_stl(file: Path) -> float:
    corners = np.fromfile(file, np.dtype([("normal", "3f4"), ("corners", "(3,3)f4"), ("spare", "u2")]),
                          offset=84)["corners"].astype(float)
    return float(np.linalg.det(corners - corners[0, 0]).sum()) / 6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--resolution", default="256")
    parser.add_argument("--kiln", type=Path, default=Path(__file__).resolve().parents[1] / "build/kiln")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        scene, output = Path(scratch, "model.kiln"), Path(scratch, "model.stl")
        for file in sorted(options.folder.resolve().glob("*.obj")):
            expected = volume_if_closed(file)
            scene.write_text(json.dumps({"kiln": 1, "nodes": [{"shape": "mesh", "file": file.name}]}))
            start = time.monotonic()
            run = subprocess.run([options.kiln, "mesh", scene, "-I", file.parent, "-o", output, "--up", "y",
                                  "--resolution", options.resolution], capture_output=True, text=True)
            outcome = f"meshed in {time.monotonic() - start:.1f} s"
            if run.returncode != 0:
                outcome = "refused: " + run.stderr.rpartition("nodes[0]: ")[2].strip()
                failures += expected is not None
            elif expected is not None:
                error = volume_of_stl(output) / expected - 1
                outcome += f", volume {error:+.2%}"
                failures += abs(error) > 0.01
            print(f"{file.name} ({'open' if expected is None else 'closed'}): {outcome}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
