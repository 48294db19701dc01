"""Has a release save one file of each kind, and packs them for test_release_files.py.

Usage: KILN=$(tools/build-release COMMIT) /usr/bin/python3 tests/commands/write_release_files.py COMMIT
"""
import json
import shutil
import sys
import tarfile
from pathlib import Path

from conftest import Kiln
from desktop import Desktop, Window, wait_for
from editor import Editor
from samples import EPISODE, STAGE

# Saved files hold absolute paths, so they are made in a place that the tests know.
PLACE = Path("/tmp/kiln-release")
JOB = ("render", "climb.metal", "--size", "32x18", "--fps", 10, "--set", "level=0.8", "--samples", 2, "--codec", "ffv1",
       "-o", "climb.mkv", "--job", "job", "--chunk", 5, "--device", "cpu")
BUILD = ("build", "climb.metal", "--size", "64x36", "--fps", 5, "-o", "site", "--device", "cpu")
STILL = ("--size", "96x54", "--device", "cpu")

SHAPES = [
    {"shape": "box", "size": [1, 0.5, 0.7], "rounding": 0.05}, {"shape": "ellipsoid", "size": [1, 0.6, 0.8]},
    {"shape": "pyramid", "rotation": [0, 30, 10]}, {"shape": "sphere", "radius": 0.4, "scale": [1, 1.5, 1]},
    {"shape": "cylinder", "height": 0.8, "shell": 0.1}, {"shape": "cone", "radius": 0.3, "metalness": 1},
    {"shape": "capsule", "roughness": 0.2}, {"shape": "torus", "tube": 0.1, "color": "#e0602a"},
    {"shape": "extrude", "points": [[-0.4, -0.4], [0.4, -0.4], [0, 0.4]]},
    {"shape": "revolve", "points": [[0, -0.4], [0.4, -0.3], [0.1, 0.4]]},
    {"shape": "code", "file": "ball.glsl", "entry": "ball", "bounds": [[-0.5] * 3, [0.5] * 3], "lipschitz": 2},
    {"shape": "group", "name": "crème brûlée", "children": [
        {"shape": "box", "size": 0.2, "repeat": [2, 1, 1], "spacing": [0.3, 1, 1], "radial": 3, "radialAxis": "z"},
        {"shape": "sphere", "radius": 0.1, "position": [0.2, 0, 0], "mirror": "x", "op": "subtract", "blend": 0.05},
        {"shape": "sphere", "op": "intersect"}, {"shape": "box", "hidden": True}]}]
SCENE = {"kiln": 1, "title": "Every key", "unit": "cm", "background": "#203040", "fog": 0.5, "softness": 0.1,
         "camera": {"position": [1, 4, 6], "target": [0, 0.2, 0], "fov": 40, "orthographic": True},
         "lights": [{"direction": [1, 2, 1], "color": "#ffeedd", "intensity": 2}, {"intensity": 0.2}],
         "ground": {"color": "#606060", "grid": 0.5, "height": -0.75},
         "nodes": [{**shape, "position": [index % 4 * 1.5 - 2.25, 0, index // 4 * 1.5 - 1.5]}
                   for index, shape in enumerate(SHAPES)]}


def save_from_the_editor(kiln):
    """The scene, and then a backup in which it has been moved up."""
    kiln.write("ball.glsl", "float ball(vec3 p) { return length(p) - 0.4; }\n")
    kiln.write("scene.kiln", json.dumps(SCENE))
    desktop = Desktop()
    try:
        editor = Editor(kiln, lambda *words, env: Window(desktop, kiln.command(*words), kiln.folder,
                                                         {**kiln.environment, **desktop.environment, **env}),
                        "scene.kiln")
        editor.saved()
        editor.keys("a", "g", "y", "3", "Return")
        wait_for(lambda: any(", 3, " in file.read_text() for file in kiln.folder.glob("state/kiln/unsaved/*.kiln")))
        editor.kill()
    finally:
        desktop.close()
    kiln.run("render", "scene.kiln", *STILL, "-o", "scene.png")


def main(commit):
    PLACE.mkdir()
    kiln = Kiln(PLACE, None)
    save_from_the_editor(kiln)
    kiln.write("climb.metal", EPISODE)
    kiln.write("stage-1-across.metal", STAGE)
    kiln.run(*JOB, "--prepare")
    for chunk in 0, 2:
        kiln.run("job", "run", "job", chunk, "--device", "cpu")
    kiln.run(*BUILD)
    with tarfile.open(Path(__file__).parent / "releases" / f"{commit}.tar.xz", "w:xz") as archive:
        archive.add(PLACE, ".")
    shutil.rmtree(PLACE)


if __name__ == "__main__":
    main(sys.argv[1])
