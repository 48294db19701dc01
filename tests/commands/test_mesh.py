import json
import math
import struct
import subprocess
import xml.etree.ElementTree as xml
import zipfile

import numpy as np
import pytest
from meshes import inspect_stl

BALL = 4 / 3 * math.pi
TWO_COLOURS = [{"shape": "box", "size": [1, 2, 3], "color": "#ff0000"},
               {"shape": "sphere", "radius": 0.3, "position": [0.5, 0, 0], "color": "#0080ff"}]


def write_scene(kiln, nodes, **keys):
    return kiln.write("a scène.kiln", json.dumps({"kiln": 1, "nodes": nodes, **keys}))


def mesh_of(kiln, source, *options):
    kiln.run("mesh", source, "-o", "out.STL", *options)
    return inspect_stl(kiln.folder / "out.STL")


@pytest.mark.parametrize("nodes, volume", [
    ([{"shape": "sphere", "radius": 1}], BALL),
    ([{"shape": "torus", "radius": 1, "tube": 0.25}], 2 * math.pi ** 2 / 16),
    ([{"shape": "box", "size": [2, 1, 0.5], "rotation": [20, 35, 50]}], 1),
    ([{"shape": "box"}, {"shape": "cylinder", "radius": 0.25, "height": 2, "op": "subtract"}], 1 - math.pi / 16),
])
def test_volumes_match_closed_forms(kiln, nodes, volume):
    figures = mesh_of(kiln, write_scene(kiln, nodes), "--resolution", 128)
    assert figures["Volume"] == pytest.approx(volume, rel=0.005)
    assert figures["Number of parts"] == 1


@pytest.mark.parametrize("name", ["mug", "robot", "lantern", "arena"])
@pytest.mark.parametrize("options", [[], ["--simplify", 0.01]])
def test_examples_need_no_repair(kiln, name, options):
    assert mesh_of(kiln, kiln.root / f"examples/scenes/{name}.kiln", "--resolution", 96, *options)["Volume"] > 0.5


def test_each_device_meshes(kiln_on_each_device):
    source = write_scene(kiln_on_each_device, [{"shape": "cone"}])
    assert mesh_of(kiln_on_each_device, source, "--resolution", 32)["Volume"] == pytest.approx(math.pi / 12, rel=0.01)


def test_unit_and_up_axis(kiln):
    figures = mesh_of(kiln, write_scene(kiln, TWO_COLOURS[:1], unit="cm"), "--resolution", 16, "--up", "z")
    assert [figures["Max " + axis] for axis in "XYZ"] == pytest.approx([5, 15, 10], abs=0.01)


def test_glb_is_valid_and_in_metres(kiln):
    kiln.run("mesh", write_scene(kiln, TWO_COLOURS), "-o", "out.glb", "--resolution", 32, "--unit", "cm")
    report = subprocess.check_output(["node", kiln.root / "tests/commands/validate_gltf.mjs", kiln.folder / "out.glb"])
    assert json.loads(report)["issues"]["messages"] == []
    data = (kiln.folder / "out.glb").read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    model = json.loads(data[20:20 + length])
    attributes = model["meshes"][0]["primitives"][0]["attributes"]
    assert model["accessors"][attributes["POSITION"]]["min"] == pytest.approx([-0.005, -0.01, -0.015], abs=1e-5)
    view = model["bufferViews"][model["accessors"][attributes["COLOR_0"]]["bufferView"]]
    colours = np.frombuffer(data, "<f4", view["byteLength"] // 4, 28 + length + view["byteOffset"]).reshape(-1, 3)
    assert colours.max(axis=0) == pytest.approx([1, 0.2159, 1], abs=1e-3)


def test_3mf_has_colours_and_a_unit(kiln):
    kiln.run("mesh", write_scene(kiln, TWO_COLOURS, unit="in"), "-o", "out.3mf", "--resolution", 32)
    model = xml.fromstring(zipfile.ZipFile(kiln.folder / "out.3mf").read("3D/3dmodel.model"))
    assert model.get("unit") == "inch"
    assert {"#FF0000", "#0080FF"} <= {colour.get("color")[:7].upper() for colour in model.findall(".//{*}color")}
    assert len(model.findall(".//{*}vertex")) - len(model.findall(".//{*}triangle")) / 2 == 2


def test_obj_is_closed_and_faces_outwards(kiln):
    kiln.run("mesh", write_scene(kiln, TWO_COLOURS[:1]), "-o", "out.obj", "--resolution", 16)
    lines = [line.split() for line in (kiln.folder / "out.obj").read_text().splitlines()]
    vertices = np.array([line[1:] for line in lines if line[0] == "v"], float)
    faces = np.array([line[1:] for line in lines if line[0] == "f"], int) - 1
    assert np.linalg.det(vertices[faces, :3]).sum() / 6 == pytest.approx(6, rel=1e-3)
    assert (vertices[:, 3:] == [1, 0, 0]).all()


SHADERTOY = """
struct Ray { vec3 origin; };
const float radius = 0.5;
float join(float a) { return a; }
vec2 map(vec3 p) { Ray ray = Ray(p); return vec2(join(length(ray.origin)) - radius - iTime, 7.0); }
void mainImage(out vec4 color, vec2 place) { color = texture(iChannel0, place) * dFdx(map(place.xyy).x); }
"""
WEBGL = """precision mediump float;
// @param size 1.0
uniform float size;
varying vec2 uv;
float map(vec3 p) { return length(p) - size; }
void main() { gl_FragColor = vec4(map(uv.xyy)); }
"""
METAL = """#include <metal_stdlib>
using namespace metal;
constant float radii[2] = {0.25, 0.75};
float map(float3 p) { p.x = fmod(p.x, 10.0); return length(p) - radii[0] - radii[1]; }
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return map(float3(uv, u.time)); }
"""


@pytest.mark.parametrize("name, text", [("a.glsl", SHADERTOY), ("a.frag", WEBGL), ("a.metal", METAL)])
def test_meshes_a_function_of_a_shader(kiln, name, text):
    options = ["--entry", "map", "--bounds", "-2,-2,0,2,2,2", "--resolution", 96, "--time", 0.5]
    assert mesh_of(kiln, kiln.write(name, text), *options)["Volume"] == pytest.approx(BALL / 2, rel=0.005)


@pytest.mark.parametrize("head", ["uniform float r; // = 0.5", "uniform float r = 0.5;", "// @param r 0.5 0 2 Radius"])
def test_uniforms_take_their_defaults_or_settings(kiln, head):
    source = kiln.write("a.glsl", head + """
        struct Ball { float r; };
        float ball(vec3 p, float r) { return length(p.rgb) - Ball(r).r; }
        float map(vec3 p) { return ball(p, r); }""")
    options = ["--bounds", 1.5, "--resolution", 128]
    assert mesh_of(kiln, source, *options)["Volume"] == pytest.approx(BALL / 8, rel=0.005)
    assert mesh_of(kiln, source, *options, "--set", "r=1")["Volume"] == pytest.approx(BALL, rel=0.005)
    assert "no parameter is named 'q'" in kiln.fails("mesh", source, "-o", "b.stl", *options, "--set", "q=1")


def test_a_function_that_overstates_distance_still_gives_a_closed_mesh(kiln):
    source = kiln.write("a.glsl", "float map(vec3 p) { return 3.0 * (length(p) - 1.0); }")
    for options in [[], ["--lipschitz", 3]]:
        figures = mesh_of(kiln, source, "--bounds", 1.5, "--resolution", 64, *options)
        assert figures["Volume"] == pytest.approx(BALL, rel=0.005)


@pytest.mark.parametrize("nodes", [[], [{"shape": "box", "op": "subtract"}], [{"shape": "box", "hidden": True}],
                                   [{"shape": "sphere"}, {"shape": "box", "size": 3, "op": "subtract"}]])
def test_nothing_to_mesh(kiln, nodes):
    assert "no surface" in kiln.fails("mesh", write_scene(kiln, nodes), "-o", "out.stl")


def test_bad_requests(kiln):
    shader = kiln.write("a.glsl", "float scene(vec3 p) {\n  float d = 1.0;\n"
                                  "  while (d > 0.0) d += p.x * 0.0;\n  return d;\n}")
    broken = kiln.write("b.glsl", "float map(vec3 p) {\n  return lenght(p);\n}")
    assert ".3mf" in kiln.fails("mesh", shader, "-o", "out.ply", status=2)
    assert "--bounds" in kiln.fails("mesh", shader, "-o", "out.stl", status=2)
    assert "lower corner" in kiln.fails("mesh", shader, "-o", "out.stl", "--bounds", "1,1,1,0,0,0", status=2)
    assert "scene" in kiln.fails("mesh", shader, "-o", "out.stl", "--bounds", 1)
    assert "b.glsl:2" in kiln.fails("mesh", broken, "-o", "out.stl", "--bounds", 1)
    for slip, words in [("void f() {", "c.glsl:1:"), ("const float a = 1.0", "c.glsl:1:20: note: the ';'")]:
        hidden = kiln.write("c.glsl", slip + "\nfloat map(vec3 p) { return p.x; }")
        assert words in kiln.fails("mesh", hidden, "-o", "out.stl", "--bounds", 1)
    endless = kiln.fails("mesh", shader, "-o", "out.stl", "--bounds", 1, "--entry", "scene")
    assert "a.glsl:3" in endless and "endless" in endless


@pytest.mark.parametrize("output, options, words", [
    ("a.stl", [], "1 x 2 x 3 with no unit, volume 6, "),
    ("a.stl", ["--unit", "cm", "--up", "z"], "10 x 30 x 20 mm, volume 6 cm³, "),
    ("a.glb", ["--unit", "m", "--scale", 5], "5000 x 10000 x 15000 mm, volume "),
    ("a.3mf", ["--unit", "in"], "25.4 x 50.8 x 76.2 mm, volume 98.3"),
])
def test_it_says_the_real_size(kiln, output, options, words):
    said = kiln.run("mesh", write_scene(kiln, TWO_COLOURS[:1]), "-o", output, "--resolution", 96, *options).stdout
    assert said.startswith(f"Wrote {output}: {words}") and said.endswith(" triangles in 1 piece\n")


def test_pieces_are_counted_and_a_thin_shell_is_warned_of(kiln):
    source = write_scene(kiln, [{"shape": "sphere", "shell": 0.05, "repeat": [2, 1, 1], "spacing": [2, 0, 0]}])
    coarse = kiln.run("mesh", source, "-o", "a.stl", "--resolution", 30)
    assert "a shell of 0.05 is too thin for cells of 0.1" in coarse.stderr and "resolution to 85" in coarse.stderr
    fine = kiln.run("mesh", source, "-o", "a.stl", "--resolution", 85, "--up", "y")
    assert fine.stderr == "" and fine.stdout.endswith("in 2 pieces\n")


def test_nan_is_solid_in_the_mesh_and_the_picture_alike(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("half.glsl", "float map(vec3 p) { return p.x + 0.0 * sqrt(p.x); }")
    camera = {"position": [0, 0, 5], "target": [0, 0, 0], "fov": 2 * math.degrees(math.atan(0.2)), "orthographic": True}
    source = write_scene(kiln, [{"shape": "code", "file": "half.glsl"}], camera=camera, background="#000000",
                         ground={"visible": False})
    for command in ["mesh", "-o", "a.stl", "--resolution", 64], ["render", "-o", "a.png", "--size", "200x200"]:
        assert kiln.run(command[0], source, *command[1:]).stderr.count("'half.glsl' gives NaN in about 50%") == 1
    assert inspect_stl(kiln.folder / "a.stl")["Volume"] == pytest.approx(0.5, rel=0.03)
    assert (kiln.read_picture("a.png")[..., :3].sum(axis=2) > 0).sum() == pytest.approx(50 * 100, rel=0.08)


@pytest.mark.parametrize("name, text", [
    ("a.glsl", "float map(vec3 p, float radius) { return length(p) - radius; }"),
    ("a.metal", "// @param radius 1\nfloat map(float3 p, constant Params& params) { return p.x - params.radius; }"),
])
def test_a_function_with_a_further_argument_is_explained(kiln, name, text):
    assert "and no other argument" in kiln.fails("mesh", kiln.write(name, text), "-o", "a.stl", "--bounds", 1)


def test_a_field_that_is_everywhere_near_zero_is_refused(kiln):
    source = kiln.write("a.glsl", "float map(vec3 p) { return 0.0; }")
    assert "too many cells" in kiln.fails("mesh", source, "-o", "a.stl", "--bounds", 1, "--resolution", 4096)
