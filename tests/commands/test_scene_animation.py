"""Variables and expressions in scenes. Most views are from the front, orthographic, with 16 pixels to a unit."""
import json
import math
import re

import numpy as np
import pytest
from browser import open_translation, rendered_like
from meshes import inspect_stl
from samples import share_that_differs

FRONT = {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 2 * math.degrees(math.atan(0.2)), "orthographic": True}
BARE = {"camera": FRONT, "background": "#000000", "ground": {"visible": False}, "fog": 0}
LIT = {"color": "#ffffff", "emission": 1, "specular": 0}


def write(kiln, nodes, name="scene.kiln", **keys):
    return kiln.write(name, json.dumps({"kiln": 1, **BARE, "nodes": nodes, **keys}))


def outline(picture):
    """Its left, right, bottom and top, in the scene's units."""
    rows, columns = np.nonzero(picture[..., :3].max(axis=2) > 0)
    return pytest.approx([columns.min() / 16 - 2, (columns.max() + 1) / 16 - 2, 2 - (rows.max() + 1) / 16,
                          2 - rows.min() / 16], abs=0.07)


def still(kiln, source, *options):
    return kiln.picture(source, "--samples", 1, *options, size="64x64")


def test_keys_move_a_shape_and_set_the_length(kiln):
    source = write(kiln, [{"shape": "box", "position": "keys(0: [-1, 0, 0], 1: [1, 1, 0])"}])
    kiln.run("render", source, "--size", "64x64", "--fps", 4, "-o", "%d.png")
    assert len(list(kiln.folder.glob("?.png"))) == 4
    for frame in range(4):
        x, y = frame / 2 - 1, frame / 4
        assert [x - 0.5, x + 0.5, y - 0.5, y + 0.5] == outline(kiln.read_picture(f"{frame}.png"))


def test_a_shape_turns_about_its_pivot(kiln):
    arm = {"shape": "box", "size": [1.5, 0.5, 0.5], "pivot": [-0.75, 0, 0], "rotation": [0, 0, "90 * @time"]}
    assert [-0.75, 0.75, -0.25, 0.25] == outline(still(kiln, write(kiln, [arm])))
    assert [-1, -0.5, 0, 1.5] == outline(still(kiln, "scene.kiln", "--time", 1))


def test_variables_reach_pictures_meshes_and_the_camera(kiln):
    variables = {"wall": 0.25, "inner": "2 - 2 * wall", "tint": "#f00", "aside": 0}
    nodes = [{"shape": "box", "size": 2, "color": "tint"},
             {"shape": "box", "size": ["inner", "inner", 3], "op": "subtract"}]
    camera = {**FRONT, "position": ["aside", 0, 10], "target": ["aside", 0, 0]}
    source = write(kiln, nodes, variables=variables, camera=camera)
    picture = still(kiln, source, "--set", "wall=0.5", "--set", "tint=#00ff00", "--set", "aside=@time", "--time", 0.5)
    assert [-1.5, 0.5, -1, 1] == outline(picture)
    assert (picture[..., 1] > 2 * picture[..., 0]).sum() == pytest.approx(3 * 16 ** 2, rel=0.1)
    kiln.run("mesh", source, "--set", "wall=0.5", "--resolution", 32, "-o", "a.stl")
    assert inspect_stl(kiln.folder / "a.stl")["Volume"] == pytest.approx(6, rel=0.002)
    assert "wall" in kiln.run("check", source).stdout


@pytest.mark.parametrize("renderer", ["quick", "path"])
def test_motion_blur_sees_a_moving_shape(kiln, renderer):
    source = write(kiln, [{"shape": "box", "position": ["2 * @time", 0, 0], **LIT}], environment={"intensity": 0})
    kiln.run("render", source, "--renderer", renderer, "--size", "64x64", "--fps", 1, "--shutter", 180, "--samples", 64,
             "--denoise", "off", "-o", "a.exr")
    green = np.frombuffer(kiln.decode("a.exr", "-f", "rawvideo"), np.float32)[:64 * 64].reshape(64, 64)
    # A unit box that moves one unit covers each point for this share of the time.
    across = (np.arange(64) + 0.5) / 16 - 2
    assert green[28:36].mean(axis=0) == pytest.approx(np.maximum(1 - abs(across), 0), abs=0.04)


def test_music_reaches_a_scene(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "aevalsrc=sin(2*PI*60*t)*gte(t\\,1):d=2", "song.wav")
    source = write(kiln, [{"shape": "sphere", "radius": "0.5 + @bass"}])
    assert [-0.5, 0.5] * 2 == outline(still(kiln, source, "--audio", "song.wav", "--time", 0.5))
    assert (still(kiln, source, "--audio", "song.wav", "--time", 1.6)[32, :, 0] > 0).sum() > 40
    assert "@bass" in kiln.fails("render", source, "-o", "a.png")


def test_the_ground_holds_still_under_a_moving_shape(kiln):
    source = kiln.write("a.kiln", json.dumps(
        {"kiln": 1, "nodes": [{"shape": "sphere", "position": [0, "keys(0: 2, 1: -2)", 0]}]}))
    assert (still(kiln, source)[60:, :8] == still(kiln, source, "--time", 0.3)[60:, :8]).all()


def test_a_shape_may_shrink_to_nothing(kiln):
    source = write(kiln, [{"shape": "box", "scale": "keys(0: 0, 1: 1)"}, {"shape": "sphere", "radius": "@time"}])
    assert still(kiln, source)[..., :3].max() == 0
    assert [-1, 1] * 2 == outline(still(kiln, source, "--time", 1))


RIG = [
    {"shape": "group", "pivot": [0, -0.5, 0], "rotation": [0, 20, "swing * @time"], "mirror": "x",
     "position": [0.7, 0, 0], "color": "keys(0: #f00, 2: #00f)", "children": [
         {"shape": "capsule", "radius": "thick", "height": 1.2},
         {"shape": "cone", "height": "0.4 * @time", "rounding": "thick / 4", "position": [0, 0.8, 0], "blend": "thick"},
         {"shape": "torus", "tube": "thick / 2", "repeat": [1, 2, 1], "spacing": [0, "-thick", 0], "metalness": 1}]},
    {"shape": "ellipsoid", "size": [0.6, "thick * 3", 0.6], "position": [0, 1.3, 0], "hidden": "@time < 0.5",
     "emission": 2},
    {"shape": "cylinder", "radius": 0.3, "scale": "min(@time, 1)", "position": [0, -1.2, 0], "transmission": 1},
    {"shape": "extrude", "height": "thick", "position": [-1.3, -1.2, 0], "rotation": [60, 0, 0], "coat": 1}]


def write_rig(kiln, nodes=RIG):
    return write(kiln, nodes, variables={"thick": {"value": 0.2, "min": 0.1, "max": 0.4}, "swing": "-20 - thick"},
                 camera={**FRONT, "position": ["@time", 1, 10]}, softness=0.1, environment="studio",
                 lights=[{"intensity": "1 + @time"}])


@pytest.mark.parametrize("language, name", [("shadertoy", "a.glsl"), ("metal", "a.metal")])
def test_a_translation_moves_as_the_scene_does(kiln, language, name):
    assert kiln.run("translate", write_rig(kiln), "--to", language, "-o", name).stderr == ""
    for time in (0, 1.5):
        truth = still(kiln, "scene.kiln", "--time", time)
        assert share_that_differs(still(kiln, name, "--time", time), truth, 8) < 0.01
    frozen = write(kiln, [{"shape": "box", "radial": "1 + @time"}])
    assert '"radial"' in kiln.run("translate", frozen, "--to", language, "-o", name).stderr


def test_a_page_has_sliders_for_variables(browser, kiln):
    open_translation(browser, kiln, write_rig(kiln, RIG[1:3]))
    first = browser.canvas()
    browser.slide("[name=thick]", 0.325)
    browser.slide(".time", 1.5)
    moved = browser.canvas()
    assert share_that_differs(first, moved, 8) > 0.02
    truth = rendered_like(moved, kiln, "scene.kiln", "--time", 1.5, "--set", "thick=0.325")
    assert share_that_differs(moved, truth, 8) < 0.002
    assert browser.complaints() == []


def test_variations_vary_a_variable(kiln):
    variables = {"size": {"value": 1, "min": 0.2, "max": 2}}
    source = write(kiln, [{"shape": "sphere", "radius": "size"}], variables=variables)
    kiln.run("build", source, "-o", "site", "--size", "64x36", "--fps", 2, "--duration", 1, "--only", "variations")
    areas = (kiln.frames("site/variations.mp4")[..., 0] > 30).sum(axis=(1, 2))
    sizes = [float(size) for size in re.findall(rb"size=([\d.]+)", (kiln.folder / "site/variations.mp4").read_bytes())]
    assert len(set(sizes)) > 2
    assert areas[:6:2] == pytest.approx(math.pi * (9 * np.array(sizes[:3])) ** 2, rel=0.15)


def test_a_size_that_goes_negative_names_the_node_the_key_and_the_time(kiln):
    lid = {"name": "lid", "shape": "box", "size": [1, "keys(0: 1, 2: -1)", 1]}
    source = write(kiln, [{"shape": "sphere"}, {"shape": "group", "children": [lid]}])
    message = kiln.fails("render", source, "--size", "16x16", "--fps", 4, "-o", "a.mp4")
    assert 'error: nodes[1].children[0] ("lid"): "size" must be greater than zero, not -0.25, at 1.25 s' in message
    assert "warning" in kiln.run("check", source).stderr


@pytest.mark.parametrize("keys, radius, words", [
    ({"variables": {"a": "b + 1", "b": "2 * c", "c": "a"}}, 1, ["variables", "a -> b -> c -> a"]),
    ({"variables": {"a": "a"}}, 1, ["a -> a"]),
    ({"variables": {"wall": 1}}, "wal", ["nodes[0]", '"radius"', "did you mean 'wall'"]),
    ({"variables": {"wall": 1}}, "0.5 - wall", ["nodes[0]", '"radius"', "-0.5"]),
    ({"variables": {"way": [1, 2]}}, "way", ['"radius"', "2 numbers"]),
    ({}, "sqrt(-1)", ['"radius"', "not a number"]),
    ({"variables": {"two words": 1}}, 1, ["two words", "name"]),
    ({"variables": {"a": {"value": 1, "min": 2}}}, 1, ['"min"', '"max"']),
    ({"variables": {"a": None}}, 1, ['"a"', "must be"]),
    ({"variables": {"v0": 1, **{f"v{n + 1}": f"v{n}" for n in range(200)}}}, 1, ["limit of 64"]),
])
def test_a_bad_expression_is_named(kiln, keys, radius, words):
    message = kiln.fails("check", write(kiln, [{"shape": "sphere", "radius": radius}], **keys))
    assert all(word in message for word in words), message
