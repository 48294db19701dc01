"""Text, SVGs, imported meshes, parts, tolerances and budgets."""
import io
import json
import math
import struct
import subprocess
import xml.etree.ElementTree as xml
import zipfile

import numpy as np
import pytest
from meshes import inspect_stl, read_stl
from PIL import Image, ImageDraw, ImageFont

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><style>.rim {stroke: teal}</style>
  <path fill-rule="evenodd" d="M0 0H40C60 10 60 40 40 50H0Z M10 10h20v20h-20z"/>
  <path class="rim" d="M0 0Q20 -25 30 0" fill="none" stroke-width="6" stroke-linecap="round"
        transform="translate(30 70) rotate(20) skewX(10)"/><rect x="90" y="90" width="10" height="10"/></svg>"""
TETRAHEDRON = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
PAIR = [{"name": "low base", "shape": "box", "size": [4, 1, 4], "part": True},
        {"name": "cap", "shape": "cone", "radius": 2, "height": 2, "position": [0, 1, 0], "rotation": [180, 0, 0],
         "metalness": 1, "roughness": 0, "part": True},
        {"shape": "box", "size": [9, 9, 2], "position": [0, 0, 1], "op": "subtract"}]


def scene(kiln, nodes, name="a scène.kiln", **keys):
    return kiln.write(name, json.dumps({"kiln": 1, "nodes": nodes, **keys}))


def from_above(kiln, node, *options):
    """Where a picture of 200 by 200 pixels, each one unit across, is covered."""
    camera = {"position": [0, 1000, 0], "target": [0, 0, 0], "fov": 2 * math.degrees(math.atan(0.1)),
              "orthographic": True}
    source = scene(kiln, [node], camera=camera, background="transparent", ground={"visible": False}, fog=0)
    return kiln.picture(source, "--samples", 4, *options, size="200x200")[..., 3] > 127


@pytest.mark.parametrize("renderer", ["quick", "path"])
def test_an_svg_matches_librsvg(kiln_on_each_device, renderer):
    kiln = kiln_on_each_device
    png = subprocess.check_output(["rsvg-convert", "-w", "200", kiln.write("a logo.SVG", LOGO)])
    expected = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))[..., 3] > 127
    drawn = from_above(kiln, {"shape": "svg", "file": "a logo.SVG", "size": 200, "height": 2}, "--renderer", renderer)
    assert (drawn == expected).mean() > 0.992


@pytest.mark.parametrize("text", ["Bög", "Жук"])
def test_text_matches_freetype(kiln, text):
    file = subprocess.check_output(["fc-match", "-f", "%{file}", "DejaVu Sans:bold"], text=True)
    large = Image.new("L", (2400, 1200))
    ImageDraw.Draw(large).text((100, 100), text, 255, ImageFont.truetype(file, 640))
    left, top, right, bottom = large.getbbox()
    x, y = (left + right) // 2, (top + bottom) // 2
    expected = np.asarray(large.crop((x - 800, y - 800, x + 800, y + 800)).reduce(8)) > 127
    drawn = from_above(kiln, {"shape": "text", "text": text, "font": "DejaVu Sans Bold", "size": 80, "height": 2})
    assert (drawn & expected).sum() / (drawn | expected).sum() > 0.93


def test_the_letters_of_a_joined_script_make_one_piece(kiln):
    source = scene(kiln, [{"shape": "text", "text": "علم", "font": "DejaVu Sans Bold"}])
    assert kiln.run("mesh", source, "-o", "a.obj", "--resolution", 64).stdout.endswith("in 1 piece\n")


@pytest.mark.parametrize("ending", ["stl", "obj", "glb", "3mf"])
def test_each_format_is_imported_and_cut(kiln, ending):
    kiln.run("mesh", scene(kiln, [{"shape": "box", "size": [2, 1, 1], "position": [1, 0, 0]}]), "-o", f"in.{ending}",
             "--resolution", 8)
    nodes = [{"shape": "mesh", "file": f"in.{ending}"},
             {"shape": "cylinder", "radius": 0.25, "height": 2, "position": [1.5, 0, 0], "op": "subtract"}]
    kiln.run("mesh", scene(kiln, nodes), "-o", "out.stl", "--resolution", 48)
    figures = inspect_stl(kiln.folder / "out.stl")
    assert (figures["Volume"], figures["Max X"]) == pytest.approx((2 - math.pi / 16, 2), abs=0.01)
    if ending == "stl":
        assert "needs another name" in kiln.fails("mesh", "a scène.kiln", "-o", "in.stl")


def test_a_mesh_is_drawn_on_each_device(kiln_on_each_device):
    kiln_on_each_device.write("a.obj", "\ufeff" + TETRAHEDRON.replace("\n", "\r\n"))
    covered = from_above(kiln_on_each_device, {"shape": "mesh", "file": "a.obj", "scale": 30})
    assert covered.sum() == pytest.approx(90 * 30 / 2, rel=0.06) and covered[105, 110] and not covered[95, 110]


@pytest.mark.parametrize("node, words", [
    ({"shape": "text", "font": "No Such Face"}, "font 'No Such Face' is not installed"),
    ({"shape": "text", "text": "a\U0010fffd"}, "U+10FFFD"),
    ({"shape": "text", "text": " "}, "no visible characters"),
    ({"shape": "text", "text": "a" * 4097}, "limit of 4096"),
    ({"shape": "svg", "file": "gone.svg"}, '"gone.svg", which is not beside the scene'),
    ({"shape": "svg", "file": "linked.svg"}, "paints nothing"),
    ({"shape": "svg", "file": "sheet.obj"}, "damaged"),
    ({"shape": "mesh", "file": "../outside.obj"}, "-I"),
    ({"shape": "mesh", "file": "sheet.obj"}, "open surface"),
    ({"shape": "mesh", "file": "broken.glb"}, "damaged"),
    ({"shape": "mesh", "file": "linked.svg"}, "not an STL"),
    ({"shape": "thread", "pitch": 0.5}, "a quarter of"),
    ({"shape": "curve", "points": [[0, 0, 0, 1], [1, 0, 0, -1]]}, "negative radius"),
    ({"shape": "curve", "points": [[0, 0, 0], [1, 0, 0]]}, "and a radius"),
    ({"shape": "extrude", "smooth": [6]}, "numbered 0 to 5"),
])
def test_bad_shapes_name_their_node(kiln, node, words):
    kiln.write("outside.obj", TETRAHEDRON)
    kiln.write("in/sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    kiln.write("in/broken.glb", "glTF and no more")
    kiln.write("in/logo.svg", LOGO)
    kiln.write("in/linked.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
                                f'<image href="{kiln.folder}/in/logo.svg" width="9" height="9"/></svg>')
    said = kiln.fails("check", scene(kiln, [{"shape": "box"}, {"name": "it", **node}], "in/a.kiln"))
    assert 'nodes[1] ("it")' in said and words in said


def test_meshing_a_mesh_says_how_to_import_it(kiln):
    said = kiln.fails("mesh", kiln.write("a.obj", TETRAHEDRON), "-o", "b.stl", status=2)
    kiln.run("check", kiln.write("a.kiln", said[said.index("{"):said.rindex("}") + 1]))


def test_jobs_and_pages_take_copies_and_a_page_shows_a_still(kiln):
    logo = kiln.write("art/logo.svg", LOGO)
    source = scene(kiln, [{"shape": "svg", "file": "art/logo.svg"}], "a.kiln")
    assert "still" in kiln.run("build", source, "-o", "site", "--only", "page", "--size", "64x36").stderr
    assert (kiln.folder / "site/art/logo.svg").read_text() == LOGO
    assert 'cannot draw the shape "svg"' in kiln.run("translate", source, "--to", "html", "-o", "a.html").stderr
    assert 'cannot draw the shape "svg"' in kiln.fails("translate", source, "--to", "shadertoy", "-o", "a.glsl")
    kiln.run("render", source, "-o", "a.mkv", "--size", "16x16", "--duration", 0.05, "--job", "job")
    logo.unlink()
    kiln.run("job", "run", "job")
    assert kiln.run("job", "status", "job", "--missing").stdout.strip() == ""


def test_each_part_is_an_stl_that_stands_on_the_bed(kiln):
    said = kiln.run("mesh", scene(kiln, PAIR), "-o", "a.stl", "--bed", "--tolerance", 0.01)
    base, cap = (inspect_stl(kiln.folder / f"a-{name}.stl") for name in ("low-base", "cap"))
    assert (base["Volume"], cap["Volume"]) == pytest.approx((8, 4 * math.pi / 3), rel=0.015) and said.stderr == ""
    assert base["Min Z"] == cap["Min Z"] == 0 and cap["Min X"] > base["Max X"] and base["Number of facets"] == 12
    corners = read_stl(kiln.folder / "a-cap.stl").reshape(-1, 3)
    assert np.ptp(corners[corners[:, 2] < 0.01, 0]) == pytest.approx(4, abs=0.05)
    kiln.run("mesh", "a scène.kiln", "-o", "one.stl", "--part", "cap", "--resolution", 32)
    assert inspect_stl(kiln.folder / "one.stl")["Max Y"] == pytest.approx(2, abs=0.01)
    assert "did you mean 'cap'" in kiln.fails("mesh", "a scène.kiln", "-o", "b.stl", "--part", "cup")


def test_3mf_and_glb_name_their_parts_and_a_budget_is_met(kiln):
    source = scene(kiln, [*PAIR, {"shape": "sphere", "position": [5, 0, 0]}])
    kiln.run("mesh", source, "-o", "a.3mf", "--resolution", 32)
    model = xml.fromstring(zipfile.ZipFile(kiln.folder / "a.3mf").read("3D/3dmodel.model"))
    assert [item.get("name") for item in model.findall(".//{*}object")] == ["low base", "cap", "rest"]

    kiln.run("mesh", source, "-o", "a.glb", "--resolution", 64, "--triangles", 300)
    report = json.loads(subprocess.check_output(["node", kiln.root / "tests/commands/validate_gltf.mjs",
                                                 kiln.folder / "a.glb"]))
    assert report["issues"]["messages"] == [] and 280 < report["info"]["totalTriangleCount"] <= 300
    data = (kiln.folder / "a.glb").read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    model = json.loads(data[20:20 + length])
    assert [node["name"] for node in model["nodes"]] == ["low base", "cap", "rest"]
    assert [material["pbrMetallicRoughness"].get("metallicFactor", 1) for material in model["materials"]] == [0, 1]

    def vectors(mesh, name):
        view = model["bufferViews"][model["meshes"][mesh]["primitives"][0]["attributes"][name]]
        return np.frombuffer(data, "<f4", view["byteLength"] // 4, 28 + length + view["byteOffset"]).reshape(-1, 3)
    assert np.abs(vectors(0, "NORMAL")).max(axis=1).min() > 0.999
    assert (vectors(2, "NORMAL") * (vectors(2, "POSITION") - (5, 0, 0)) * 2).sum(axis=1).min() > 0.9


def test_a_tolerance_holds_and_is_used(kiln):
    source = scene(kiln, [{"shape": "sphere", "radius": 20}])
    for options in ["--tolerance", 1], ["--resolution", 64, "--simplify", 1]:
        kiln.run("mesh", source, "-o", "a.stl", *options)
        radii = np.linalg.norm(read_stl(kiln.folder / "a.stl").mean(axis=1), axis=1)
        assert len(radii) < 700 and 0.4 < 20 - radii.min() <= 1.01
    assert "--resolution" in kiln.fails("mesh", source, "-o", "a.stl", "--tolerance", 1, "--resolution", 9, status=2)


def test_a_narrow_gap_is_warned_of_and_a_tolerance_keeps_it(kiln):
    source = scene(kiln, [{"shape": "cylinder", "radius": 6, "height": 10, "shell": 1},
                          {"shape": "cylinder", "radius": 4.8, "height": 20},
                          {"shape": "box", "size": [20, 2, 20], "op": "intersect"}])
    said = kiln.run("mesh", source, "-o", "a.stl", "--resolution", 40).stderr
    assert "a gap of 0.2 " in said and "--up z" in said
    assert kiln.run("mesh", source, "-o", "a.obj", "--tolerance", 0.1).stdout.endswith("in 2 pieces\n")


def test_the_example_lid_clears_its_box(kiln):
    example = json.loads((kiln.root / "examples/scenes/box.kiln").read_text())
    body, lid = ({**node, "part": False} for node in example["nodes"])

    def overlap(lift):
        raised = {"shape": "group", "op": "intersect", "position": [0, lift, 0], "children": [lid]}
        return scene(kiln, [body, raised], variables=example["variables"]), "-o", "a.stl", "--resolution", 200
    assert "no surface" in kiln.fails("mesh", *overlap(0), "--set", "wall=3")
    kiln.run("mesh", *overlap(1.5))


def test_a_void_that_ends_flush_opens_the_box(kiln):
    source = scene(kiln, [{"shape": "box", "size": [60, 25, 40], "position": [0, 12.5, 0]},
                          {"shape": "box", "size": [56, 23, 36], "position": [0, 13.5, 0], "op": "subtract"}])
    for options in ["--resolution", 64], ["--tolerance", 0.1]:
        kiln.run("mesh", source, "-o", "a.stl", *options)
        figures = inspect_stl(kiln.folder / "a.stl")
        assert (figures["Max Y"], figures["Volume"]) == (pytest.approx(25, abs=0.002), pytest.approx(13632, rel=0.003))


def test_a_seam_inside_a_shell_is_warned_of(kiln):
    def said(apart):
        boxes = [{"shape": "box", "position": [x, 0, 0]} for x in (-apart, apart)]
        source = scene(kiln, [{"shape": "group", "shell": 0.1, "children": boxes}])
        return kiln.run("mesh", source, "-o", "a.obj", "--resolution", 48).stderr
    assert "only touch" in said(0.5) and said(0.3) == ""


@pytest.mark.parametrize("body, volume, top", [
    ("return min(length(max(abs(p + vec3(0.4, 0, 0)) - 0.5, 0.0)), length(p - vec3(0.6, 0, 0)) - 0.3);", 1.113, 0.5),
    ("return max(max(abs(p.x), abs(p.z)) / abs(0.5 - p.y) - 0.5, abs(p.y) - 0.5);", 1 / 3, 0.5),
    ("return max(abs(sin(30.0 * p.x)) - 0.70711, max(abs(p.x) - 0.6283, max(abs(p.y), abs(p.z)) - 0.5));", 0.6283, 0.5),
])
def test_unsigned_and_steep_functions_keep_their_volumes(kiln, body, volume, top):
    kiln.run("mesh", kiln.write("a.glsl", f"float map(vec3 p) {{ {body} }}"), "-o", "a.stl", "--bounds", 1,
             "--resolution", 96)
    figures = inspect_stl(kiln.folder / "a.stl")
    assert (figures["Volume"], figures["Max Y"]) == (pytest.approx(volume, rel=0.01), pytest.approx(top, abs=0.03))
