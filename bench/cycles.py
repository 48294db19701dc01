#!/usr/bin/python3
"""Compares the path tracer with Blender's Cycles on the robot and its mesh, on the CPU and with no denoising.

First, whether they agree on a diffuse robot. Then, with the robot's own materials, how long each takes to reach the
error that Cycles has with 32 samples. Errors are against each one's own converged picture.
"""
import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests" / "commands"))

from exr import read_channels  # noqa: E402

Picture = NDArray[np.float64]
Json = dict[str, Any]
KILN = ROOT / "build" / "kiln"
SMALL, LARGE = (192, 108), (960, 540)
LIGHTS = [{"direction": [-0.5, 0.8, 0.6], "color": "#fff", "intensity": 0.8, "angle": 12},
          {"direction": [0.8, 0.3, -0.4], "color": "#fff", "intensity": 0.3, "angle": 12}]
SKY = 0.3


def linear(srgb: Any) -> Any:
    return np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)


def restyled(nodes: list[Json], style: Callable[[Json, Json], Json], outer: Json) -> list[Json]:
    """`style` is given a node and its material, and returns keys to change."""
    changed = []
    for node in nodes:
        material = {key: node.get(key, value) for key, value in outer.items()}
        changed.append({**node, **style(node, material)})
        if "children" in node:
            changed[-1]["children"] = restyled(node["children"], style, material)
    return changed


def write_robot(path: Path, style: Callable[[Json, Json], Json]) -> Json:
    scene: Json = json.loads((ROOT / "examples" / "scenes" / "robot.kiln").read_text())
    scene.update(renderer="path", denoise=False, fog=0, environment={"intensity": SKY}, lights=LIGHTS,
                 ground={"color": "#808080", "grid": 0, "height": 0},
                 nodes=restyled(scene["nodes"], style, {"roughness": 0.5, "metalness": 0}))
    path.write_text(json.dumps(scene))
    return scene


def mesh_of(scene: Path) -> tuple[Picture, NDArray[np.int64]]:
    """Each vertex has its place and its colour."""
    obj = scene.with_suffix(".obj")
    subprocess.run([KILN, "mesh", scene, "--resolution", "384", "--up", "z", "-o", obj],
                   check=True, capture_output=True)
    lines = [line.split() for line in obj.read_text().splitlines()]
    return (np.array([line[1:] for line in lines if line[:1] == ["v"]], float),
            np.array([line[1:] for line in lines if line[:1] == ["f"]], int) - 1)


def save_mesh(folder: Path) -> None:
    """A mesh has only colours, so a second one carries the roughness and the metalness in those."""
    def as_color(node: Json, material: Json) -> Json:
        if node.get("op", "add") != "add" and "color" not in node:
            return {}
        return {"color": f"#{round(255 * material['roughness']):02x}{round(255 * material['metalness']):02x}00"}
    write_robot(folder / "coded.kiln", as_color)
    vertices, triangles = mesh_of(folder / "robot.kiln")
    coded, _ = mesh_of(folder / "coded.kiln")
    opaque = np.ones((len(vertices), 1))
    np.savez(folder / "mesh.npz", positions=vertices[:, :3], triangles=triangles,
             color=np.hstack([linear(vertices[:, 3:]), opaque]), roughness=coded[:, 3:4] * np.ones(4),
             metalness=coded[:, 4:5] * np.ones(4))


def read(path: Path) -> Picture:
    channels = read_channels(path)
    return np.dstack([channels[name] for name in "RGB"]).astype(float)


def run_kiln(scene: Path, size: tuple[int, int], samples: int) -> tuple[Picture, list[float]]:
    """With the seconds of the whole command, and those of the processors."""
    def busy() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    start, before = time.perf_counter(), busy()
    subprocess.run([KILN, "render", scene, "--device", "cpu", "--size", f"{size[0]}x{size[1]}",
                    "--samples", str(samples), "-o", scene.with_suffix(".exr")], check=True)
    seconds = [time.perf_counter() - start, busy() - before]
    return read(scene.with_suffix(".exr")), seconds


def run_cycles(folder: Path, scene: Json, is_diffuse: bool,
               shots: list[tuple[tuple[int, int], int]]) -> list[tuple[Picture, list[float]]]:
    """Its seconds leave out starting, loading and, after the first shot, building the BVH."""
    outputs = [folder / f"cycles{number}.exr" for number in range(len(shots))]
    job = {"mesh": str(folder / "mesh.npz"), "isDiffuse": is_diffuse, "camera": scene["camera"], "lights": LIGHTS,
           "sky": SKY, "ground": float(linear(128 / 255)),
           "shots": [{"size": size, "samples": samples, "seed": seed, "output": str(outputs[seed])}
                     for seed, (size, samples) in enumerate(shots)]}
    (folder / "job.json").write_text(json.dumps(job))
    subprocess.run(["blender", "--background", "--python-exit-code", "1", "--python",
                    ROOT / "bench" / "cycles_scene.py", "--", folder / "job.json"],
                   check=True, stdout=subprocess.DEVNULL)
    return [(read(output), json.loads(Path(f"{output}.json").read_text())) for output in outputs]


def error(one: Picture, other: Picture) -> float:
    """The root mean square, with highlights compressed as a screen would have them."""
    return float(np.sqrt(((one / (1 + one) - other / (1 + other)) ** 2).mean()))


def compare_diffuse(folder: Path) -> None:
    scene = write_robot(folder / "diffuse.kiln", lambda node, material: {"specular": 0, "metalness": 0})
    ours, _ = run_kiln(folder / "diffuse.kiln", SMALL, 128)
    (first, _), (second, _) = run_cycles(folder, scene, True, [(SMALL, 128)] * 2)
    print(f"diffuse, 128 samples: Kiln's mean is {ours.mean() / first.mean():.4f} of Cycles'; they differ by "
          f"{error(ours, first):.5f}, and two runs of Cycles by {error(first, second):.5f}")


def race(folder: Path, scene: Json, converged: int) -> None:
    theirs = run_cycles(folder, scene, False, [(SMALL, converged), (SMALL, 32), (LARGE, 32)])
    goal = error(theirs[1][0], theirs[0][0])
    print(f"Cycles: an error of {goal:.5f} with 32 samples, which take {theirs[2][1][0]:.1f} s at 960x540 "
          f"({theirs[2][1][1]:.1f} s of the processors)")
    truth, _ = run_kiln(folder / "robot.kiln", SMALL, converged)
    for samples in (8, 12, 16, 24, 32, 48, 64, 96, 128):
        if (reached := error(run_kiln(folder / "robot.kiln", SMALL, samples)[0], truth)) <= goal:
            break
    _, seconds = run_kiln(folder / "robot.kiln", LARGE, samples)
    print(f"Kiln: an error of {reached:.5f} with {samples} samples, which take {seconds[0]:.1f} s at 960x540 "
          f"({seconds[1]:.1f} s of the processors)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--converged", type=int, default=1024, help="the samples of a converged picture")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scene = write_robot(folder / "robot.kiln", lambda node, material: {})
        save_mesh(folder)
        compare_diffuse(folder)
        race(folder, scene, options.converged)


if __name__ == "__main__":
    main()
