import json
import math

import numpy as np
import pytest

FRONT = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 45}
BARE = {"camera": FRONT, "background": "#000000", "ground": {"visible": False}}


def scene(kiln, nodes, **keys):
    return kiln.write("scene.kiln", json.dumps({"kiln": 1, "nodes": nodes, **keys}))


def covered(picture):
    return picture[..., :3].sum(axis=2) > 0


def test_an_empty_scene_is_its_background(kiln_on_each_device):
    picture = kiln_on_each_device.picture(scene(kiln_on_each_device, [], background="#336699"))
    assert (picture == [0x33, 0x66, 0x99, 255]).all()


@pytest.mark.parametrize("width, height", [(200, 100), (90, 160)])
def test_a_sphere_is_a_disc_of_the_right_size_at_any_aspect(kiln, width, height):
    source = scene(kiln, [{"shape": "sphere", "radius": 1}], **BARE)
    disc = covered(kiln.picture(source, "--samples", 1, size=f"{width}x{height}"))
    radius = math.tan(math.asin(1 / 5)) / math.tan(math.radians(22.5)) * height / 2
    assert disc.sum() == pytest.approx(math.pi * radius ** 2, rel=0.04)
    assert disc.any(axis=0).sum() == disc.any(axis=1).sum()


def test_a_still_is_anti_aliased(kiln):
    source = scene(kiln, [{"shape": "box", "size": [2, 2, 0.01], "rotation": [0, 0, 20]}], fog=0, **BARE)
    smooth, jagged = kiln.picture(source, size="64x64"), kiln.picture(source, "--samples", 1, size="64x64")
    partial = (smooth[..., 0] > 0) & (smooth[..., 0] < 0.9 * smooth[32, 32, 0])
    assert partial.sum() > 40 and covered(smooth).sum() > covered(jagged).sum()


def test_shadows_are_soft_and_corners_are_occluded(kiln):
    above = {"position": [0, 9, 0], "target": [0, 0, 0], "fov": 2 * math.degrees(math.atan(2 / 9)),
             "orthographic": True}
    lights = [{"direction": [-1, 1, 0]}, {}]
    source = scene(kiln, [{"shape": "box", "position": [0, 0.5, 0]}], camera=above, lights=lights, ground={"grid": 0})
    row = kiln.picture(source, size="200x200")[100, :, 1]
    lit, beside_wall, shadow = row[5], row[73], row[160]
    assert shadow < lit - 25 and beside_wall < lit - 2
    assert ((row[170:] > shadow + 3) & (row[170:] < lit - 3)).sum() >= 4


def test_turntable_goes_once_round(kiln):
    source = scene(kiln, [{"shape": "sphere", "radius": 0.3, "position": [1, 0, 0]}], **BARE)
    kiln.run("render", source, "--turntable", "--duration", 1, "--fps", 4, "--size", "64x64", "-o", "%d.png")
    frames = sorted(kiln.folder.glob("?.png"))
    centres = [np.nonzero(covered(kiln.read_picture(frame)))[1].mean() - 31.5 for frame in frames]
    aside = 32 / 5 / math.tan(math.radians(22.5))
    assert centres == pytest.approx([aside, 0, -aside, 0], abs=0.6)


@pytest.mark.parametrize("name", ["mug", "robot", "lantern", "arena"])
def test_examples_look_the_same_on_every_path(kiln, name):
    source = kiln.root / f"examples/scenes/{name}.kiln"
    assert kiln.run("check", source).stderr == ""
    pruned = kiln.picture(source, "--samples", 1, size="96x54")
    assert pruned[..., :3].std() > 15
    for options in [["--prune", "off"]] + [["--device", "vulkan"]] * (name == "robot"):
        other = kiln.picture(source, "--samples", 1, *options, size="96x54")
        assert (abs(other - pruned).max(axis=2) > 4).mean() < 0.03


def test_shapes_from_metal_and_glsl_match_built_in_ones(kiln):
    kiln.write("ball.metal", "#include <metal_stdlib>\nfloat map(float3 p) { return metal::length(p) - 0.5; }")
    kiln.write("ball.glsl", "float map(vec3 p) { return 2.0 * (length(p) - 0.5); }")
    places = [{"position": [-0.4, 0, 0]}, {"position": [0.4, 0, 0], "blend": 0.2, "color": "#f00"}]
    code = {"shape": "code", "bounds": [[-1, -1, -1], [1, 1, 1]]}
    keys = {"softness": 0.2, "fog": 0, **BARE}
    expected = kiln.picture(scene(kiln, [{"shape": "sphere", **place} for place in places], **keys), size="96x64")
    nodes = [{**code, **places[0], "file": "ball.metal"}, {**code, **places[1], "file": "ball.glsl", "lipschitz": 2}]
    assert abs(kiln.picture(scene(kiln, nodes, **keys), size="96x64") - expected).mean() < 0.1


def nested(depth):
    return {"shape": "group", "op": "add", "shell": 0.4, "children": [{"shape": "sphere"}, nested(depth - 1)]} \
        if depth else {"shape": "box"}


def test_groups_nest_to_the_limit(kiln):
    assert covered(kiln.picture(scene(kiln, [nested(32)], **BARE), size="32x32"))[16, 16]


@pytest.mark.parametrize("node, words", [
    ({"shape": "spere"}, ['"shape"', "spere", "sphere"]),
    ({"shape": "cube"}, ['"shape"', "cube", "choose from", "box"]),
    ({"shape": "code", "file": "gone.glsl"}, ['"file" is "gone.glsl"', "beside the scene"]),
    ({"size": [1, 1, 1]}, ['"shape" is missing']),
    ({"shape": "box", "size": [1, -1, 1]}, ['"size"', "greater than zero"]),
    ({"shape": "box", "scale": [1, 0, 1]}, ['"scale"', "zero"]),
    ({"shape": "sphere", "radius": "big"}, ['"radius"', "a number"]),
    ({"shape": "box", "position": [1, 2]}, ['"position"', "3 numbers"]),
    ({"shape": "box", "op": "xor"}, ['"op"', "intersect"]),
    ({"shape": "box", "color": "red"}, ['"color"', "#"]),
    ({"shape": "box", "radial": 2.5}, ['"radial"', "whole"]),
    ({"shape": "revolve", "points": [[-1, 0], [1, 0], [1, 1]]}, ['"points"', "negative"]),
    ({"shape": "code"}, ['"file" is missing']),
    ({"shape": "group", "children": 3}, ['"children"', "list"]),
])
def test_an_error_names_the_node_and_the_key(kiln, node, words):
    source = scene(kiln, [{"shape": "box"}, {"shape": "group", "children": [{"name": "lid", **node}]}])
    message = kiln.fails("render", source, "-o", "out.png")
    assert all(word in message for word in ["nodes[1].children[0]", "lid", *words]), message


def test_limits_and_broken_files(kiln):
    assert "limit of 32" in kiln.fails("check", scene(kiln, [nested(33)]))
    crowd = {"shape": "box", "repeat": [9999] * 3, "radial": 9999}
    assert "1000000 shapes" in kiln.fails("check", scene(kiln, [crowd]))
    assert "newer" in kiln.fails("check", kiln.write("a.kiln", '{"kiln": 2}'))
    assert "a.kiln:3:" in kiln.fails("check", kiln.write("a.kiln", '{"kiln": 1,\n "nodes": [\n  {"shape" "box"}]}'))
    assert "nests" in kiln.fails("check", kiln.write("a.kiln", "[" * 100000))
    assert "gone.metal" in kiln.fails("check", scene(kiln, [{"shape": "code", "file": "gone.metal"}]))


def test_a_misspelt_key_warns(kiln):
    message = kiln.run("check", scene(kiln, [{"shape": "sphere", "raduis": 2}])).stderr
    assert "warning" in message and "nodes[0]" in message and 'did you mean "radius"' in message


def test_a_measure_of_another_shape_warns(kiln):
    message = kiln.run("check", scene(kiln, [{"shape": "sphere", "size": 2}, {"shape": "cone", "size": 2}])).stderr
    assert 'did you mean "radius"?' in message and 'did you mean "radius" or "height"?' in message


def test_a_repeated_key_warns(kiln):
    text = '{"kiln": 1, "title": "a\\": {", "nodes": [{"shape": "box"},\n{"shape": "box", "size": 1, "size" : 2}]}'
    message = kiln.run("check", kiln.write("a.kiln", text)).stderr
    assert message.count("warning") == 1 and 'a.kiln:2:29: warning: the key "size" is repeated' in message


def test_the_starter_renders_however_it_is_saved(kiln):
    kiln.run("new", "scene", "first")
    text = (kiln.folder / "first.kiln").read_bytes()
    other = kiln.write("é b.KILN", b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").replace(b"  ", b"\t"))
    assert (kiln.picture(other) == kiln.picture("first.kiln")).all()


def test_a_scene_has_the_same_bits_on_each_device_with_portable_math(kiln):
    scene = kiln.root / "examples" / "scenes" / "lantern.kiln"
    for device in ("cpu", "vulkan"):
        kiln.run("render", scene, "--size", "48x32", "--math", "portable", "--device", device, "-o", f"{device}.exr")
    assert (kiln.folder / "cpu.exr").read_bytes() == (kiln.folder / "vulkan.exr").read_bytes()


def test_an_exr_of_a_scene_holds_light_in_proportion_to_its_lamps(kiln):
    def brightest(intensity):
        scene = {"kiln": 1, "lights": [{"intensity": intensity}], "nodes": [{"shape": "sphere", "color": "#ffffff"}]}
        kiln.run("render", kiln.write("lit.kiln", json.dumps(scene)), "--size", "32x32", "-o", "lit.exr")
        return np.frombuffer(kiln.decode("lit.exr", "-f", "rawvideo"), np.float32).max()
    assert brightest(100) / brightest(50) == pytest.approx(2, rel=0.02)
