"""Drives the real window of `kiln edit`, and looks at the files that it saves."""
import json
import math
import os
import signal
import time

import numpy as np
import pytest
from desktop import wait_for
from editor import MIDDLE, TWO, at, near
from meshes import inspect_stl
from PIL import Image


def test_a_mug_is_modelled_and_printed(kiln, edit):
    editor = edit(name=None)
    editor.press("Cylinder tool")
    editor.click(*MIDDLE + (0, 60))
    editor.press("Void switch")
    editor.press("Cylinder tool")
    editor.click(*MIDDLE - (0, 58))
    editor.press("Solid switch")
    editor.keys("3")
    editor.press("Torus tool")
    editor.click(*MIDDLE)
    editor.enter("Blend", "0.1")
    editor.keys("ctrl+s")
    editor.write("mug")
    wait_for((kiln.folder / "mug.kiln").exists)
    body, handle, inside = json.loads((kiln.folder / "mug.kiln").read_text())["nodes"]
    assert (body["shape"], handle["shape"], handle["blend"], inside["op"]) == ("cylinder", "torus", 0.1, "subtract")
    assert inside["position"][::2] == body["position"][::2] == [0, 0]

    editor.keys("ctrl+e")
    editor.enter("Size, mm y", "90")
    editor.press("Export file")
    wait_for((kiln.folder / "mug.stl").exists)
    figures = inspect_stl(kiln.folder / "mug.stl")
    triangles = np.fromfile(kiln.folder / "mug.stl", np.dtype([("n", "3f4"), ("v", "9f4"), ("a", "u2")]), offset=84)
    euler_number = len(np.unique(triangles["v"].reshape(-1, 3), axis=0)) - len(triangles) / 2
    assert figures["Number of parts"] == 1 and euler_number == 0
    assert figures["Max Z"] - figures["Min Z"] == pytest.approx(90, abs=0.5)
    assert figures["Volume"] == pytest.approx(math.pi * (45 ** 2 * 90 - 36 ** 2 * 81), rel=0.1)
    editor.file = kiln.folder / "mug.kiln"
    assert editor.saved()["export"] == {"size": 90}
    assert editor.close() == 0


def test_placing(edit):
    editor = edit([])
    editor.keys("7")
    for number, letter in enumerate("bsctnpuexr"):
        editor.keys("shift+a", letter)
        editor.holding("ctrl", editor.click, *at(number % 4 * 2.2 - 3.33, number // 4 * 2.2 - 2.22))
    editor.keys("shift+a", "s")
    editor.drag(at(3, 2.5), at(3.1, 2.5), at(3.3, 2.5))
    editor.keys("shift+a", "v", "c")
    editor.click(*at(-3.27, -2.24))
    editor.keys("shift+a", "b", "Escape")
    editor.click(*at(4, -3))
    *shapes, ball, hole = editor.nodes()
    assert [node["shape"] for node in shapes] == ["box", "sphere", "cylinder", "torus", "cone", "pyramid", "capsule",
                                                  "ellipsoid", "extrude", "revolve"]
    assert shapes[0]["position"] == [-3.3, 1, 2.2] and shapes[5]["position"] == [-1.1, 1, 0]
    assert (ball["radius"], ball["position"]) == (0.3, near(3, 0.3, -2.5))
    assert (hole["op"], hole["position"]) == ("subtract", near(-3.3, 1.2, 2.2))


def test_selecting_and_hiding(edit):
    dent = {"name": "dent", "shape": "sphere", "radius": 0.3, "position": [-2, 0, 0.5], "op": "subtract"}
    editor = edit([*TWO, dent])
    editor.click(*at(-2.1, -0.1))
    assert editor.selected() == ["dent"]
    editor.click(*at(-2.42, -0.42))
    editor.holding("shift", editor.click, *at(2, 0))
    wait_for(lambda: any(np.abs(np.subtract(editor.pixel(x, MIDDLE[1] + 10), (240, 138, 60))).max() < 30
                         for x in range(754, 760)))
    assert editor.selected() == ["left", "right"]
    editor.holding("shift", editor.click, *at(2, 0))
    assert editor.selected() == ["left"]
    editor.click(*at(0, 2))
    assert editor.selected() == []
    editor.drag(at(3, 1), at(2.8, 0.5), at(2.3, 0))
    assert editor.selected() == ["right"]
    editor.keys("ctrl+i")
    assert editor.selected() == ["left", "dent"]
    editor.keys("shift+h")
    assert [node.get("hidden") for node in editor.nodes()] == [None, True, None]
    editor.keys("alt+h", "ctrl+a", "Delete")
    assert editor.nodes() == []


def test_gizmos_are_one_step_of_undo_each(edit):
    editor = edit(TWO)
    start = editor.nodes()
    editor.keys("a")
    editor.drag(at(0.7, 0), at(0.9, 0.3), at(1.2, 0.4))
    assert [node["position"] for node in editor.nodes()] == [[-1.5, 0, 0], [2.5, 0, 0]]
    editor.press("Snap")
    editor.drag(at(0.96, 0.46), at(0.8, 0.6), at(0.44, 1.49))
    assert [node["position"] for node in editor.nodes()] == [[-2, 1, 0], [2, 1, 0]]

    editor.keys("shift+r")
    editor.drag(at(0.64, 1.64), at(0, 2), at(-0.64, 1.66))
    left, right = editor.nodes()
    assert (left["position"], right["position"], left["rotation"]) == ([0, -1, 0], [0, 3, 0], [0, 0, 90])

    editor.keys("shift+s")
    editor.press("Local switch")
    editor.drag(at(0, 1.8), at(0, 1.6), at(0, 1.4))
    left, right = editor.nodes()
    assert (left.get("position"), right["position"], left["scale"]) == (None, [0, 2, 0], [0.5, 1, 1])
    editor.keys(*["ctrl+z"] * 4)
    assert editor.nodes() == start
    editor.keys(*["ctrl+shift+z"] * 4)
    assert editor.nodes() == [left, right]


def test_keys_transform_and_faces_drag(edit):
    editor = edit([{"shape": "box"}])
    editor.keys("a", "shift+f")
    editor.drag(at(0.5, 0), at(0.7, 0.1), at(1.5, 0.2))
    assert editor.nodes() == [{"shape": "box", "size": [2, 1, 1], "position": [0.5, 0, 0]}]
    editor.keys("r", "z", "9", "0", "Return", "g", "x", "x", "minus", "1", "period", "5", "Return")
    editor.keys("s", "shift+z", "2", "Return", "g", "z", "5", "Escape")
    [box] = editor.nodes()
    assert (box["rotation"], box["position"], box["scale"]) == ([0, 0, 90], [0.5, -1.5, 0], [2, 2, 1])
    editor.move(*at(0, 0))
    editor.keys("shift+d", "y")
    editor.click(*at(3, 2))
    assert [node["position"] for node in editor.nodes()] == [[0.5, -1.5, 0], [0.5, 0.5, 0]]
    editor.keys("ctrl+z")
    assert editor.nodes() == [box]


def test_outliner_and_clipboard(edit):
    editor = edit([*TWO, {"name": "top", "shape": "cone", "position": [0, 2, 0], "note": [1]}], author="me")

    def tree(nodes):
        return [tree(node["children"]) if "children" in node else node["name"] for node in nodes]

    editor.click(*editor.row(0))
    editor.keys("F2")
    editor.write("crate ##1")
    editor.drag(editor.row(2), editor.row(1.5), editor.row(1), editor.row(-0.3))
    assert tree(editor.nodes()) == ["top", "crate ##1", "right"]
    editor.click(*editor.row(1))
    editor.holding("shift", editor.click, *editor.row(2))
    editor.keys("ctrl+g")
    editor.drag(editor.row(0), editor.row(0.5), editor.row(1))
    assert tree(editor.nodes()) == [["crate ##1", "right", "top"]]
    editor.keys("ctrl+f")
    editor.write("SPHERE")
    editor.keys("ctrl+x", "ctrl+v", "ctrl+v")
    assert tree(editor.nodes()) == [["crate ##1", "top"], "right", "right 2"]
    editor.click(*editor.row(1) + (133, 0))
    editor.click(*at(-2, 0))
    editor.keys("bracketleft", "ctrl+shift+g")
    scene = editor.saved()
    assert tree(scene["nodes"]) == ["crate ##1", "top", "right", "right 2"] and scene["nodes"][3]["hidden"]
    assert (scene["author"], scene["nodes"][1]["note"], scene["nodes"][1]["position"]) == ("me", [1], [0, 2, 0])


def test_forms_edit_nodes_and_the_scene(edit):
    editor = edit(TWO)
    editor.keys("a")
    editor.press("Intersect")
    editor.enter("Position y", "-0.25")
    editor.press("Material")
    editor.enter("Colour", "#102030")
    editor.drag(*(editor.place("Metalness") + (x, 0) for x in (0, 20, 70)))
    assert 0 < editor.nodes()[0]["metalness"] < 1
    editor.keys("ctrl+z")
    editor.press("Node")
    editor.press("Mirror Z")
    editor.enter("Repeat x", "3")
    for node, x in zip(editor.nodes(), (-2, 2)):
        assert node == {**node, "op": "intersect", "position": [x, -0.25, 0], "color": "#102030", "mirror": "z",
                        "repeat": [3, 1, 1]} and "metalness" not in node
    editor.press("Scene")
    editor.enter("Background", "#ffffff")
    editor.press("Light")
    editor.enter("Intensity", "2")
    scene = editor.saved()
    assert (scene["background"], scene["lights"][0]) == ("#ffffff", {"intensity": 2})


def test_a_picture_is_lit_focused_and_path_traced(kiln, edit):
    editor = edit(TWO, ground={"visible": False})
    editor.click(*at(2, 0))
    editor.press("Material")
    editor.press("Gold")
    editor.press("Light")
    editor.press("Studio")
    editor.keys("alt+a", "alt+f")
    editor.click(*at(-2, 0))
    scene = editor.saved()
    assert (scene["nodes"][1]["metalness"], scene["environment"], "lights" in scene) == (1, {"preset": "studio"}, False)
    assert scene["camera"]["focus"] == pytest.approx(9.5, abs=0.01) and scene["camera"]["aperture"] > 0
    # Focusing has turned the rendered view on.
    traced = kiln.picture(editor.file, "--renderer", "path", "--samples", 4, size="227x162")[81, 163, :3]
    quick = kiln.picture(editor.file, size="227x162")[81, 163, :3]
    assert abs(traced - quick).max() > 16
    wait_for(lambda: abs(editor.pixel(*at(2, 0)) - traced).max() < 8)


def test_auto_key_animates_a_move(edit):
    editor = edit(TWO)
    editor.click(*at(-2, 0))
    editor.keys("shift+i", *["Right"] * 6, "g", "y", "1", "Return")
    assert editor.nodes()[0]["position"] == "keys(0: [-2, 0, 0], 0.1: [-2, 1, 0] ease)"
    editor.keys("shift+i", "Down", "g", "x", "1", "Return")
    assert editor.nodes()[0]["position"] == "keys(0: [-1, 0, 0], 0.1: [-2, 1, 0] ease)"
    editor.keys("Up")
    assert not editor.title().startswith("*")
    editor.keys("ctrl+z", "ctrl+z")
    assert editor.nodes()[0]["position"] == [-2, 0, 0]


def test_the_view_is_steered_and_refines(edit):
    editor = edit(TWO)

    def camera():
        editor.keys("ctrl+alt+0")
        saved = editor.saved()["camera"]
        return np.subtract(saved["position"], saved["target"]), saved["target"], saved.get("orthographic", False)

    editor.holding("shift", lambda: editor.drag(at(0, 0), at(0.5, 0), at(1, 0), button=2))
    editor.click(*at(0, 0), button=4)
    back, target, _ = camera()
    assert (list(back), target) == (near(0, 0, 10 / 1.2), near(-1, 0, 0))
    editor.click(*at(2 * 1.2 + 1.2, 0))
    editor.keys("5", "f", "3")
    back, target, is_orthographic = camera()
    assert (list(back[1:]), target, is_orthographic) == ([0, 0], [2, 0, 0], True) and 2 < back[0] < 4
    editor.drag(at(0, 0), at(0.1, 0), at(1, -1), button=3)
    back, target, is_orthographic = camera()
    assert min(back) > 0.5 and target == [2, 0, 0] and not is_orthographic
    wait_for(lambda: editor.messages().endswith("908x650\n"))


def test_exports_show_unsaved_work(kiln, edit):
    editor = edit(TWO, name="a.kiln", background="#000000")
    editor.click(*at(-2, 0))
    editor.keys("x", "F12")
    editor.enter("Picture width", "128")
    editor.enter("Picture height", "64")
    editor.press("Export picture")
    wait_for((kiln.folder / "a.png").exists)
    picture = np.asarray(Image.open(kiln.folder / "a.png").convert("L"))
    assert picture.shape == (64, 128) and picture[:, :64].max() == 0 and picture[32, 83] > 50
    editor.keys("ctrl+F12")
    editor.enter("Seconds", "0.2")
    editor.press("Export picture")
    wait_for((kiln.folder / "a.mp4").exists)
    frames = kiln.frames("a.mp4")
    assert len(frames) == 12 and frames[6, 32, 44, 0] > 50 > frames[0, 32, 44, 0]
    editor.keys("ctrl+shift+e")
    editor.press("Export file")
    wait_for((kiln.folder / "a.glsl").exists)
    assert kiln.picture("a.glsl", size="128x64")[32, 83, 0] == pytest.approx(int(picture[32, 83]), abs=25)


def test_new_open_recent_and_closing_ask_first(kiln, edit):
    other = kiln.write("other.kiln", '{"kiln": 1, "nodes": [{"shape": "cone"}]}')
    editor = edit(TWO, name="a.kiln")
    editor.keys("a", "x", "ctrl+o")
    editor.write("other.kiln")
    editor.answer("d")
    wait_for(lambda: editor.title() == "other.kiln - Kiln")
    editor.keys("ctrl+n")
    wait_for(lambda: editor.title() == "untitled.kiln - Kiln")
    editor.press("File menu", "Open recent", "a.kiln")
    wait_for(lambda: editor.title() == "a.kiln - Kiln")
    editor.keys("ctrl+shift+s")
    editor.write("other")
    editor.answer("r")
    wait_for(lambda: "left" in other.read_text())
    editor.keys("a", "h", "alt+F4")
    editor.answer("Escape")
    wait_for(lambda: not editor.is_asking())
    editor.keys("alt+F4")
    editor.answer("Return")
    assert editor.process.wait(60) == 0
    assert "hidden" in other.read_text() and not list(kiln.folder.glob("state/kiln/unsaved/*"))


def test_the_file_on_disk_is_followed_and_never_spoilt(kiln, edit):
    editor = edit(TWO, name="folder/a.kiln")

    def change_to(shape):
        editor.file.write_text(json.dumps({"kiln": 1, "nodes": [{"shape": shape, "raduis": 1}]}))

    change_to("cone")
    wait_for(lambda: "raduis" in editor.messages())
    editor.keys("a", "h")
    wait_for(lambda: editor.title().startswith("*"))
    change_to("torus")
    editor.answer("k")
    assert editor.nodes()[0]["shape"] == "cone"
    wait_for(lambda: not editor.title().startswith("*"))
    editor.keys("alt+h")
    wait_for(lambda: editor.title().startswith("*"))
    change_to("torus")
    editor.answer("r")
    assert editor.nodes()[0]["shape"] == "torus"

    editor.file.write_text("{broken")
    editor.keys("ctrl+s")
    editor.answer("Escape")
    assert "left as it is" in editor.messages() and editor.file.read_text() == "{broken"
    editor.file.unlink()
    editor.file.parent.rmdir()
    editor.keys("ctrl+s")
    wait_for(lambda: "there is no folder" in editor.messages())
    editor.answer("Escape")
    editor.file.parent.mkdir()
    assert editor.nodes()[0]["shape"] == "torus"


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_work_outlives_the_process(kiln, edit, ending):
    editor = edit(TWO)
    editor.keys("a", "g", "y", "3", "Return")
    edited = time.monotonic()
    wait_for(lambda: any("3, 0]" in file.read_text() for file in kiln.folder.glob("state/kiln/unsaved/*.kiln")))
    assert time.monotonic() - edited < 10
    os.kill(editor.process.pid, ending)
    editor.process.wait(60)
    again = edit(name=None)
    again.file = editor.file
    again.answer("Return")
    assert [node["position"] for node in again.nodes()] == [[-2, 3, 0], [2, 3, 0]]
    assert again.close() == 0 and not list(kiln.folder.glob("state/kiln/unsaved/*"))


def test_what_does_not_load_opens_no_window(kiln):
    state = {"XDG_STATE_HOME": str(kiln.folder / "state")}
    assert "a.kiln:1:" in kiln.fails("edit", kiln.write("a.kiln", "{broken"), env=state)
    assert ".kiln" in kiln.fails("edit", kiln.write("a.metal", ""), status=2, env=state)


def test_text_that_is_still_being_typed_is_saved_and_asked_about(edit):
    editor = edit(TWO)
    editor.press("Scene")
    editor.press("Title")
    editor.keys("shift", "shift")
    editor.type("Pair")
    assert editor.saved().get("title") == "Pair"
    editor.click(*editor.row(0))
    editor.keys("F2", "shift", "shift", "ctrl+a")
    editor.type("crate")
    editor.keys("alt+F4")
    editor.answer("Return")
    assert editor.process.wait(60) == 0
    assert json.loads(editor.file.read_text())["nodes"][0]["name"] == "crate"


def test_an_export_never_replaces_the_code_of_a_shape(kiln, edit):
    code = "float map(vec3 p) { return length(p) - 0.4; }"
    file = kiln.write("ball.glsl", code)
    editor = edit([{"shape": "code", "file": "ball.glsl"}], name="ball.kiln")
    editor.keys("ctrl+shift+e")
    editor.press("Export file")

    def shows_an_error():
        return (np.abs(editor.picture()[360:480, 960:] - (255, 116, 104)).max(-1) < 60).any()
    wait_for(lambda: shows_an_error() or file.read_text() != code)
    assert file.read_text() == code


def test_the_typed_size_is_that_of_the_trimmed_surface(kiln, edit):
    editor = edit([{"shape": "sphere", "radius": 1}, {"shape": "box", "size": 3, "position": [0, 1.5, 0],
                                                      "op": "subtract"}], name="bowl.kiln")
    editor.keys("ctrl+e")
    editor.enter("Size, mm y", "50")
    editor.press("Export file")
    wait_for((kiln.folder / "bowl.stl").exists)
    figures = inspect_stl(kiln.folder / "bowl.stl")
    assert [figures[f"Max {axis}"] - figures[f"Min {axis}"] for axis in "XYZ"] == near(100, 100, 50, within=0.1)


def test_a_comma_is_a_decimal_point_only_in_numbers(edit):
    editor = edit(TWO)
    editor.keys("a")
    editor.enter("Position y", "0,05")
    editor.press("Scene")
    editor.enter("Title", "1,5")
    editor.press("Title")
    editor.keys("shift", "shift", "ctrl+a", "ctrl+c", "Return")
    editor.press("Light")
    editor.press("Intensity")
    editor.keys("shift", "shift", "ctrl+a", "ctrl+v", "Return")
    scene = editor.saved()
    assert (scene["nodes"][0]["position"], scene["title"], scene["lights"][0]) == ([-2, 0.05, 0], "1,5",
                                                                                   {"intensity": 1.5})


def test_a_refused_save_offers_another_name(kiln, edit):
    editor = edit(TWO)
    editor.file.write_text("{broken")
    editor.keys("ctrl+s")
    editor.answer("s")
    editor.write("rescued")
    wait_for((kiln.folder / "rescued.kiln").exists)
    assert json.loads((kiln.folder / "rescued.kiln").read_text())["nodes"] == TWO


def test_the_tabs_stay_put_as_the_list_grows(edit):
    editor = edit(TWO)
    before = editor.place("Node")
    editor.keys("a", "ctrl+c", *["ctrl+v"] * 6)
    assert [node["name"] for node in editor.nodes()][-2:] == ["left 7", "right 7"]
    assert list(editor.place("Node")) == list(before)
