"""The path tracer against closed forms. Pictures are read as linear light from EXR files."""
import json
import math

import numpy as np
import pytest
from exr import read_channels
from meshes import inspect_stl

FRONT = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 30}
FURNACE = {"environment": {}, "camera": FRONT, "ground": {"visible": False}, "fog": 0}
DARK = {"environment": {"intensity": 0}, "fog": 0}
BALL = {"shape": "sphere", "radius": 1, "color": "#ffffff"}
FLOOR = {"shape": "box", "size": [40, 1, 40], "position": [0, -0.5, 0], "color": "#ffffff", "specular": 0}


def orthographic(position, half_height, target=(0, 0, 0)):
    fov = 2 * math.degrees(math.atan(half_height / math.dist(position, target)))
    return {"position": position, "target": target, "fov": fov, "orthographic": True}


def write(kiln, nodes, **keys):
    return kiln.write("scene.kiln", json.dumps({"kiln": 1, "renderer": "path", "nodes": nodes, **keys}))


def light(kiln, nodes, *options, size=32, samples=64, denoise="off", **keys):
    kiln.run("render", write(kiln, nodes, **keys), "--size", f"{size}x{size}", "--samples", samples,
             "--denoise", denoise, *options, "-o", "light.exr")
    channels = read_channels(kiln.folder / "light.exr")
    return np.dstack([channels[name] for name in "RGBA"])


def places(size, half):
    """The middles of the pixels of an orthographic view, across and up."""
    along = ((np.arange(size) + 0.5) / size * 2 - 1) * half
    return np.meshgrid(along, -along)


def fresnel(cosine, ior):
    inside = np.sqrt(1 - (1 - cosine ** 2) / ior ** 2)
    across = (cosine - ior * inside) / (cosine + ior * inside)
    along = (ior * cosine - inside) / (ior * cosine + inside)
    return (across ** 2 + along ** 2) / 2


def linear(code):
    return ((code / 255 + 0.055) / 1.055) ** 2.4


def write_panorama(kiln, name, texels):
    """A Radiance file, with no run-length coding."""
    exponent = np.floor(np.log2(texels.max(axis=2, keepdims=True))) + 1
    data = np.dstack([texels * 256 / 2 ** exponent, exponent + 128]).astype(np.uint8)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {texels.shape[0]} +X {texels.shape[1]}\n"
    kiln.write(name, header.encode() + data.tobytes())


@pytest.mark.parametrize("material", [
    {"specular": 0}, {"roughness": 0.05}, {"roughness": 0.5}, {"roughness": 1},
    {"metalness": 1, "roughness": 0}, {"metalness": 1, "roughness": 0.4}, {"metalness": 1, "roughness": 1},
    {"coat": 1}, {"coat": 1, "metalness": 1, "roughness": 0.6},
    {"transmission": 1, "roughness": 0}, {"transmission": 1, "roughness": 0.3},
    {"transmission": 1, "roughness": 1, "ior": 2.4},
    {"transmission": 0.5, "metalness": 0.3, "coat": 0.5, "roughness": 0.3},
], ids=json.dumps)
def test_a_white_material_vanishes_in_a_furnace(kiln, material):
    picture = light(kiln, [{**BALL, **material}], samples=256, **{**FURNACE, "camera": orthographic([0, 0, 5], 1)})
    radius = np.hypot(*places(32, 1))
    for inner, outer in [(0, 0.5), (0.5, 0.85), (0.85, 1)]:
        assert picture[(radius >= inner) & (radius < outer), :3].mean() == pytest.approx(1, abs=0.02)


def test_a_grey_ball_shows_its_albedo_on_each_device(kiln_on_each_device):
    picture = light(kiln_on_each_device, [{**BALL, "color": "#80c040", "specular": 0}], size=16, samples=4, **FURNACE)
    assert picture[6:10, 6:10, :3].mean(axis=(0, 1)) == pytest.approx(linear(np.array([128, 192, 64])), rel=0.01)


@pytest.mark.parametrize("ior, keys", [(1.5, {}), (2.4, {"ior": 2.4}), (1.5, {"coat": 1, "specular": 0})])
def test_a_black_ball_reflects_as_fresnel_says(kiln, ior, keys):
    view = {**FURNACE, "camera": orthographic([0, 0, 5], 1)}
    picture = light(kiln, [{**BALL, "color": "#000000", "roughness": 0, **keys}], size=128, samples=16, **view)
    sine = np.hypot(*places(128, 1))
    for inner, outer in [(0, 0.3), (0.6, 0.7), (0.85, 0.9), (0.95, 0.98)]:
        ring = (sine >= inner) & (sine < outer)
        assert picture[ring, 1].mean() == pytest.approx(fresnel(np.sqrt(1 - sine[ring] ** 2), ior).mean(), rel=0.02)


@pytest.mark.parametrize("thickness", [0.5, 2])
def test_glass_absorbs_as_beer_says(kiln, thickness):
    pane = {"shape": "box", "size": [9, 9, thickness], "color": "#c0c0c0", "transmission": 1, "roughness": 0}
    picture = light(kiln, [pane], size=16, **{**FURNACE, "camera": orthographic([0, 0, 5], 1)})
    passed, mirrored = linear(192) ** thickness, 0.04
    expected = mirrored + (1 - mirrored) ** 2 * passed / (1 - mirrored * passed)
    assert picture[..., 1].mean() == pytest.approx(expected, rel=0.02)


def test_glass_bends_as_snell_says(kiln):
    pane = {"shape": "box", "size": [6, 6, 1], "rotation": [0, 45, 0], "color": "#fff", "transmission": 1,
            "roughness": 0}
    line = {"shape": "box", "size": [0.1, 9, 0.1], "position": [0, 0, -5], "color": "#fff", "emission": 1}
    picture = light(kiln, [pane, line], size=64, samples=16, camera=orthographic([0, 0, 9], 1),
                    ground={"visible": False}, **DARK)
    row = np.where(picture[..., 1].mean(axis=0) > 0.1, picture[..., 1].mean(axis=0), 0)
    bent = math.asin(math.sin(math.pi / 4) / 1.5)
    shift = math.sin(math.pi / 4 - bent) / math.cos(bent)
    assert np.average(places(64, 1)[0][0], weights=row) == pytest.approx(shift, abs=0.015)


@pytest.mark.parametrize("nodes, lights, radiance", [
    ([{"shape": "sphere", "radius": 0.5, "position": [0, 2, 0], "color": "#fff", "specular": 0, "emission": 8}], [], 8),
    ([], [{"position": [0, 2, 0], "radius": 0.5, "color": "#fff", "intensity": 2}], 2 * 1.5 / 0.25),
])
def test_a_floor_under_a_sphere_light(kiln, nodes, lights, radiance):
    # A dark floor, so that the lamp gets no light back from it.
    picture = light(kiln, [{**FLOOR, "color": "#404040"}, *nodes], samples=256, lights=lights,
                    camera=orthographic([0, 1, 0], 3), **DARK)
    distance = np.sqrt(np.hypot(*places(32, 3)) ** 2 + 4)
    assert picture[..., 1] == pytest.approx(linear(64) * radiance * (0.5 / distance) ** 2 * 2 / distance, rel=0.02)


def test_many_lights_add_up(kiln):
    lights = [{"direction": [math.cos(turn), 1, math.sin(turn)], "color": "#fff", "intensity": 0.1, "angle": 5 + turn}
              for turn in range(20)]
    picture = light(kiln, [FLOOR], lights=lights, exposure=-1, camera=orthographic([0, 1, 0], 3), **DARK)
    assert picture[..., :3].mean() == pytest.approx(20 * 0.1 * 1.5 * math.sqrt(0.5) / 2, rel=0.01)


def test_a_small_sun_in_a_panorama_is_found_and_turns(kiln):
    texels = np.full((64, 128, 3), 0.25)
    texels[16, 64] = 4096
    write_panorama(kiln, "a ciel é.HDR", texels)
    edges = np.cos(np.array([16, 17]) * math.pi / 64)
    sun = (4096 - 0.25) * (edges[0] ** 2 - edges[1] ** 2) / 128
    view = {"camera": orthographic([0, 9, 0], 3), "fog": 0}
    picture = light(kiln, [FLOOR], samples=16, environment={"file": "a ciel é.HDR"}, **view)
    assert picture[..., 1].mean() == pytest.approx(0.25 + sun, rel=0.02)
    assert picture[..., 1].std() < 0.3 * sun
    # The middle of the panorama is at -Z, and a quarter turn takes it to -X.
    ball = {**BALL, "radius": 0.5, "position": [0, 2, 0], "color": "#000", "specular": 0}
    for rotation, shadow, lit in [(0, (27, 16), (16, 27)), (90, (16, 27), (27, 16))]:
        picture = light(kiln, [FLOOR, ball], environment={"file": "a ciel é.HDR", "rotation": rotation}, **view)
        assert picture[shadow][1] < 0.3 < picture[lit][1]


def test_a_lens_blurs_by_its_aperture(kiln):
    dot = {"shape": "sphere", "radius": 0.03, "color": "#fff", "emission": 100}
    keys = {"ground": {"visible": False}, **DARK}
    sharp = light(kiln, [dot], size=64, samples=256, camera={**FRONT, "aperture": 1}, **keys)[..., 1]
    blurred = light(kiln, [dot], size=64, samples=1024, camera={**FRONT, "aperture": 1, "focus": 2.5}, **keys)[..., 1]
    squares = np.hypot(*places(64, 5 * math.tan(math.radians(15)))) ** 2
    assert math.sqrt(2 * np.average(squares, weights=blurred)) == pytest.approx(0.5, rel=0.03)
    assert math.sqrt(2 * np.average(squares, weights=sharp)) < 0.06
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.05)


def test_a_transparent_ground_catches_shadows(kiln):
    ball = {**BALL, "position": [0, 2, 0]}
    keys = {"environment": {}, "background": "transparent", "fog": 0, "camera": orthographic([0, 9, 0], 4)}
    picture = light(kiln, [ball], samples=1024, **keys)
    aside = np.hypot(*places(32, 4))
    # The ball hides this share of an even sky.
    assert picture[aside > 1.3, 3] == pytest.approx(2 / np.hypot(aside[aside > 1.3], 2) ** 3, abs=0.01)
    assert (picture[aside > 1.3, :3] == 0).all() and picture[16, 16, 3] == 1
    for renderer in ("path", "quick"):
        alpha = kiln.picture("scene.kiln", "--renderer", renderer, size="32x32")[..., 3]
        assert alpha[16, 16] == 255 and alpha[0, 0] < 16


def test_light_is_summed_before_it_is_tone_mapped(kiln):
    half = {"shape": "box", "size": [4, 4, 1], "position": [2, 0, 0], "color": "#fff", "emission": 2}
    source = write(kiln, [half], camera=FRONT, ground={"visible": False}, **DARK)
    green = kiln.picture(source, "--denoise", "off", size="1x1")[0, 0, 1]
    shown = 1 - math.exp(-1.35)
    assert green == pytest.approx(255 * (1.055 * shown ** (1 / 2.4) - 0.055), abs=2)


def test_an_exr_carries_albedo_normals_and_depth(kiln):
    keys = {**FURNACE, "camera": orthographic([0, 0, 5], 1)}
    plain = light(kiln, [{**BALL, "color": "#80c040"}], **keys)
    assert (light(kiln, [{**BALL, "color": "#80c040"}], "--layers", **keys) == plain).all()
    channels = read_channels(kiln.folder / "light.exr")
    assert kiln.decode("light.exr", "-f", "rawvideo").startswith(channels["G"].tobytes())
    x, y = places(32, 1)
    inside = np.hypot(x, y) < 0.85
    z = np.sqrt(1 - x[inside] ** 2 - y[inside] ** 2)
    expected = {"normal.X": x[inside], "normal.Y": y[inside], "normal.Z": z, "Z": 5 - z, "albedo.G": linear(192)}
    for name, values in expected.items():
        assert channels[name][inside] == pytest.approx(values, abs=0.01), name
    assert "--layers" in kiln.fails("render", "scene.kiln", "--layers", "-o", "a.png", status=2)


def robot(kiln, **keys):
    scene = json.loads((kiln.root / "examples/scenes/robot.kiln").read_text())
    return kiln.write("robot.kiln", json.dumps({**scene, "renderer": "path", **keys}))


def test_the_denoiser_comes_closer_to_the_converged_picture(kiln):
    def picture(samples, denoise):
        return kiln.picture(source, "--samples", samples, "--denoise", denoise, size="96x96")[..., :3]
    source = robot(kiln, camera={"position": [0.9, 1.8, 2], "target": [0, 1.4, 0], "fov": 20})
    converged = picture(128, "off")
    plain, denoised = picture(4, "off") - converged, picture(4, "on") - converged
    assert denoised.std() < 0.7 * plain.std() and abs(denoised.mean()) < 1


def test_what_is_still_does_not_flicker(kiln):
    mover = {**BALL, "radius": 0.1, "position": ["keys(0: -1, 1: -0.9)", 3, 0]}
    source = write(kiln, [FLOOR, {**BALL, "position": [0, 1, 0]}, mover], environment="studio",
                   camera={"position": [0, 2, 7], "target": [0, 1, 0]})
    kiln.run("render", source, "--size", "96x96", "--samples", 8, "--fps", 2, "-o", "%d.png")
    first, second = (kiln.read_picture(f"{number}.png")[48:, :, :3] for number in (0, 1))
    assert abs(first - second).mean() < 0.1


@pytest.mark.parametrize("output, options", [
    ("a.exr", ["--size", "24x160", "--chunk", 24, "--layers"]),
    ("a.y4m", ["--size", "32x32", "--chunk", 2, "--duration", 1, "--fps", 5, "--shutter", 180]),
])
def test_a_job_has_no_seams(kiln, output, options):
    write_panorama(kiln, "sky.hdr", np.linspace(0.1, 2, 8 * 16 * 3).reshape(8, 16, 3))
    ball = {**BALL, "position": ["keys(0: 0, 1: 1)", 1, 0], "metalness": 1, "roughness": 0.3}
    source = write(kiln, [ball], environment="sky.hdr")
    kiln.run("render", source, "--samples", 4, *options, "--job", "job", "--prepare", "-o", output)
    (kiln.folder / "sky.hdr").rename(kiln.folder / "kept.hdr")
    for chunk in (2, 0):
        kiln.run("job", "run", "job", chunk)
    kiln.run("job", "run", "job")
    (kiln.folder / "kept.hdr").rename(kiln.folder / "sky.hdr")
    whole = [word for index, word in enumerate(options) if "--chunk" not in options[max(index - 1, 0):index + 1]]
    kiln.run("render", source, "--samples", 4, *whole, "-o", "whole" + output)
    assert (kiln.folder / output).read_bytes() == (kiln.folder / ("whole" + output)).read_bytes()


def test_portable_math_gives_the_same_bits_on_each_device(kiln):
    source = write(kiln, [{**BALL, "transmission": 0.5, "coat": 1}], environment="sky")
    for device in ("cpu", "vulkan"):
        kiln.run("render", source, "--size", "16x16", "--samples", 2, "--math", "portable", "--device", device,
                 "-o", f"{device}.exr")
    assert (kiln.folder / "cpu.exr").read_bytes() == (kiln.folder / "vulkan.exr").read_bytes()


@pytest.mark.parametrize("material, brightness", [({}, 0), ({"transmission": 1, "roughness": 0}, 1)])
def test_a_camera_inside_a_shape_finishes(kiln, material, brightness):
    picture = light(kiln, [{**BALL, "radius": 9, **material}], size=8, samples=16, **FURNACE)
    assert picture[..., :3].mean() == pytest.approx(brightness, abs=0.02)


def test_no_sample_spoils_a_pixel(kiln):
    kiln.write("broken.glsl", "float map(vec3 p) { return sqrt(p.x) + length(p) - 0.8; }")
    nodes = [FLOOR, {"shape": "code", "file": "broken.glsl", "position": [1, 0.5, 0], "metalness": 1, "roughness": 0},
             {**BALL, "radius": 0.5, "position": [-1, 0.5, 0], "metalness": 1, "roughness": 0}]
    sun = {"direction": [0, 1, 0], "angle": 0, "color": "#fff"}
    picture = light(kiln, nodes, size=48, samples=16, lights=[sun], camera=orthographic([0, 9, 0], 3), **DARK)
    # The floor has 1.5 from the sun, whose own radiance is 375,000.
    floor = np.vstack([picture[:18], picture[30:]])[..., :3]
    assert np.isfinite(picture).all() and floor.max() < 5


@pytest.mark.parametrize("environment, words", [
    ({"file": "gone.hdr"}, ["environment", '"file"', "gone.hdr", "beside the scene"]),
    ({"file": "scene.kiln"}, ["environment", '"file"', "scene.kiln"]),
    ("studoi", ["environment", "studio, sky"]),
    ({"file": "sky"}, ['"preset": "sky"']),
    ({"intensity": -1}, ["environment", '"intensity"']),
])
def test_a_bad_environment_is_named(kiln, environment, words):
    message = kiln.fails("render", write(kiln, [BALL], environment=environment), "-o", "a.png")
    assert all(word in message for word in words), message


@pytest.mark.parametrize("renderer", ["quick", "path"])
def test_a_void_that_ends_flush_opens_the_solid(kiln, renderer):
    def tray(depth):
        return [{"shape": "box", "size": [30, 12, 20], "position": [0, 6, 0]},
                {"shape": "box", "size": [26, depth, 16], "position": [0, 3 + depth / 2, 0], "op": "subtract"}]
    keys = {"camera": {"position": [20, 50, 40], "target": [0, 6, 0]}, "softness": 2}
    flush, proud = (kiln.picture(write(kiln, tray(depth), **keys), "--renderer", renderer, size="64x64")
                    for depth in (9, 12))
    assert abs(flush - proud).mean() < 0.5
    kiln.run("mesh", write(kiln, tray(9)), "--resolution", 64, "-o", "tray.stl")
    figures = inspect_stl(kiln.folder / "tray.stl")
    assert figures["Max Y"] == pytest.approx(12, abs=0.002)
    assert figures["Volume"] == pytest.approx(30 * 12 * 20 - 26 * 9 * 16, rel=0.001)
