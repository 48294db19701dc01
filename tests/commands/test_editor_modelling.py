"""The editor's expressions, curves, measuring tools, imports and export settings."""
import json

import numpy as np
import pytest
from desktop import wait_for
from editor import TWO, at, near
from meshes import inspect_stl

CUP = [{"shape": "box", "size": 3, "color": "#ffffff"}, {"shape": "box", "size": [2, 2, 2.6], "op": "subtract"}]


def test_number_fields_take_expressions(edit):
    editor = edit(TWO)
    editor.press("Variables")
    editor.enter("Set", "wall = 2")
    editor.press("left row", "Node")
    editor.enter("Size x", "25/2")
    editor.enter("Size y", "3 * wall")
    editor.enter("Size z", "wall")
    editor.enter("Size z", "4")
    editor.enter("Blend", "wal")
    editor.press("Material")
    editor.enter("Colour", "#f80")
    editor.enter("Roughness", "wall / 8")
    editor.press("Variables")
    editor.enter("wall", "3")
    scene = editor.saved()
    assert scene["variables"] == {"wall": 3} and "did you mean 'wall'" in editor.messages()
    assert scene["nodes"][0] == {**TWO[0], "size": [12.5, "3 * wall", 4], "color": "#ff8800", "roughness": "wall / 8"}


def test_a_curve_is_drawn_and_edited_in_the_view(edit):
    editor = edit([{"shape": "box", "position": [-3, 0, 0]}], camera={
        "position": [0, 0, 12], "target": [0, 0, 2], "fov": 36.0083, "orthographic": True})
    editor.press("box row")
    editor.enter("Blend", "0.25")
    editor.press("Curve tool")
    editor.click(*at(0, 0))
    editor.drag(at(1, 1), at(1.2, 1), at(1.4, 1))
    editor.click(*at(3, 1))
    editor.keys("Return", "shift+f")
    editor.drag(at(3, 1), at(3, 1.5), at(3, 2))
    editor.drag(at(3.4, 2), at(3.2, 2), at(3.1, 2))
    editor.drag(at(0.5, 0.5), at(0.7, 0.3), at(1, 0))
    assert editor.nodes()[1] == {"shape": "curve", "blend": 0.25,
                                 "points": [[0, 0, 0, 0.2], [1, 0, 0, 0.3], [1, 1, 0, 0.4], [3, 2, 0, 0.1]]}


def test_knobs_taper_twist_and_bend(edit):
    editor = edit([{"shape": "box", "size": 2}])
    editor.keys("a", "shift+f")
    editor.drag(at(1, 1), at(0.8, 1), at(0.5, 1))
    editor.drag(at(0, 1.25), at(0.2, 1.25), at(0.5, 1.25))
    editor.drag(at(0, 1.5), at(-0.2, 1.5), at(-0.5, 1.5))
    editor.drag(at(1, -1), at(0.9, -1), at(0.8, -1))
    assert editor.nodes() == [{"shape": "box", "size": [2, 2, 2], "chamfer": 0.2, "taper": 0.5, "twist": 45,
                               "bend": -30}]


def test_a_section_is_measured_and_thin_walls_are_marked(edit):
    editor = edit(CUP, unit="mm", ground={"visible": False}, background="#000000")
    editor.keys("w")
    editor.enter("Thinner than", "0.3")
    # The bar of these tools takes 44 pixels from the bottom of the view, which then has 93.2 to a unit.
    scale = np.array([0.932, 0.932])

    def place(x, y):
        return np.round(at(*scale * (x, y)) - (0, 22)).astype(int)

    def is_red(x, y):
        red, green, _ = editor.pixel(*place(x, y))
        return red > green + 80
    wait_for(lambda: is_red(0.3, 0.3) and not is_red(1.25, 0.3))
    editor.keys("w", "c", "shift+m")
    editor.drag(place(1.03, 0.2), place(1.2, 0.2), place(1.46, 0.2))
    assert editor.caption() == "0.5 mm   (0.5, 0, 0)"


def test_align_and_distribute(edit):
    editor = edit([{"shape": "box", "size": size, "position": position}
                   for size, position in ((1, [-3, 1, 0]), (2, [-1, -1, 0]), (0.5, [3, 2, 0]))])
    editor.keys("a", "l")
    editor.press("Y Low", "X Distribute")
    editor.keys("Escape")
    assert [node["position"] for node in editor.nodes()] == [[-3, 2.25, 0], near(0.125, 2.75, 0), [3, 2, 0]]


def test_a_mirrored_node_stays_where_it_is_in_another_group(kiln, edit):
    editor = edit([{"name": "g", "shape": "group", "position": [1, 0, 0], "children": [{"shape": "box"}]},
                   {"name": "eyes", "shape": "sphere", "position": [2, 2, 0], "mirror": "x"}])
    before = kiln.picture(editor.file, size="64x48")
    editor.drag(editor.row(2), editor.row(1), editor.row(0))
    assert len(editor.nodes()) == 1
    assert np.abs(kiln.picture(editor.file, size="64x48") - before).max() <= 2


def test_what_is_missing_is_kept_and_files_are_added(kiln, edit):
    nodes = [{"shape": "text", "font": "No Such Face"}, {"shape": "mesh", "file": "gone.stl", "position": [2, 0, 0]}]
    editor = edit(nodes)
    kiln.write("dot.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>')
    editor.keys("shift+a", "f")
    editor.write("dot.svg")
    *kept, added = editor.nodes()
    assert kept == nodes and (added["shape"], added["file"]) == ("svg", "dot.svg")


def test_export_settings_belong_to_their_scene(kiln, edit):
    kiln.write("other.kiln", json.dumps({"kiln": 1, "unit": "mm", "nodes": [{"shape": "box", "size": [60, 9, 9]}]}))
    editor = edit(TWO, name="a.kiln")
    editor.keys("ctrl+e")
    editor.enter("Size, mm x", "154")
    editor.enter("Tolerance", "0.01")
    editor.press("3MF")
    assert editor.saved()["export"] == {"format": "3mf", "tolerance": 0.01, "size": 154, "sizeAxis": "x"}
    editor.keys("ctrl+o")
    editor.write("other.kiln")
    wait_for(lambda: editor.title() == "other.kiln - Kiln")
    editor.press("Export file")
    wait_for((kiln.folder / "other.stl").exists)
    figures = inspect_stl(kiln.folder / "other.stl")
    assert (figures["Max X"], figures["Number of facets"]) == (pytest.approx(30, abs=0.01), 12)
