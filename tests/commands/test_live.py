"""Drives the real window of `kiln live`. Its picture is 960x540, at (0, 90) in a window of 1280x720."""
import os
import re
import shlex
import subprocess
import time

import numpy as np
import pytest
from desktop import wait_for
from simulations import COUNTER
from PIL import Image
from samples import SHOW_TRAIL, TRAIL

MIDDLE = 480, 200
SLIDER_LEFT, SLIDER_RIGHT, FIRST_SLIDER, FIRST_FIELD, FIRST_RESET = 980, 1260, 93, (1180, 66), (1253, 66)
TIME_FIELD, CANCEL, BUFFER_PICKER = (180, 698), (1230, 634), (480, 22)


def flat(color="p.red, 0, 0", more=""):
    return ("// @param red 0.2 0 1 How red\n"
            f"float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{\n{more}\n"
            f"    return float4({color}, 1);\n}}\n")


def shows(window, color, at=MIDDLE):
    wait_for(lambda: np.abs(np.subtract(window.pixel(*at), color)).max() <= 1)


def enter(window, field, text):
    window.click(*field)
    window.keys("ctrl+a")
    window.type(text)
    window.keys("Return")


def test_slider_typing_and_reset_change_the_picture(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", flat()))
    shows(window, (51, 0, 0))
    window.drag((1036, FIRST_SLIDER), (1100, FIRST_SLIDER), ((SLIDER_LEFT + SLIDER_RIGHT) / 2, FIRST_SLIDER))
    shows(window, (128, 0, 0))
    enter(window, FIRST_FIELD, "0.8")
    shows(window, (204, 0, 0))
    enter(window, FIRST_FIELD, "0,4")
    shows(window, (102, 0, 0))
    window.click(*FIRST_RESET)
    shows(window, (51, 0, 0))
    assert window.close() == 0


def test_saves_reload_and_keep_time_and_values(kiln, open_window):
    file = kiln.write("é dir/a.metal", flat())
    window = open_window("live", file, "--paused", "--time", 0.6, "--set", "red=0.4")
    shows(window, (102, 0, 0))
    file.write_text(flat("p.red, u.time, 0"))
    shows(window, (102, 153, 0))

    os.replace(kiln.write("é dir/a.tmp", flat("0, p.red, 0")), file)
    shows(window, (0, 102, 0))
    file.unlink()
    wait_for(lambda: "(error)" in window.title())
    for blue in range(11):
        file.write_text(flat(f"0, p.red, {blue / 10}"))
        time.sleep(0.03)
    shows(window, (0, 102, 255))

    file.write_text(flat().replace("0.2", "1.0"))
    shows(window, (255, 0, 0))


def test_includes_and_inputs_reload(kiln, open_window):
    header = kiln.write("lib/blue.glsl", "const float blue = 0.0;")
    Image.new("RGB", (4, 4), (10, 20, 0)).save(kiln.folder / "in.png")
    kiln.write("a.frag", '#include "lib/blue.glsl"\nuniform sampler2D photo;\n'
                         "void main() { gl_FragColor = vec4(texture2D(photo, vec2(0.5)).rg, blue, 1); }")
    window = open_window("live", "a.frag", "--input", "photo=in.png", "--paused")
    shows(window, (10, 20, 0))
    header.write_text("const float blue = 1.0;")
    shows(window, (10, 20, 255))
    Image.new("RGB", (4, 4), (200, 100, 0)).save(kiln.folder / "in.png")
    shows(window, (200, 100, 255))

    Image.new("RGB", (4, 4), (70, 80, 0)).save(kiln.folder / "dropped é.png")
    window.drop(kiln.folder / "dropped é.png")
    shows(window, (70, 80, 255))
    window.drop(kiln.write("other.metal", flat()))
    shows(window, (51, 0, 0))


@pytest.mark.parametrize("device", ["cpu", "vulkan"])
def test_a_broken_save_keeps_the_picture_and_then_recovers(kiln, open_window, device):
    file = kiln.write("a.metal", flat("p.red, 0, fract(u.time)"))
    window = open_window("live", "a.metal", "--device", device)
    wait_for(lambda: window.pixel(*MIDDLE)[0] == 51)
    for fault, message in (("nonsense;", "a.metal:3:1: error: use of undeclared"),
                           ("while (uv.x < 2) uv.y += 1;", "a.metal:3: error: a loop is endless")):
        file.write_text(flat("1, 1, uv.y", fault))
        wait_for(lambda: message in window.messages())
        wait_for(lambda: "(error)" in window.title())
        before = window.pixel(*MIDDLE)
        assert before[:2] == (51, 0)
        wait_for(lambda: window.pixel(*MIDDLE) != before)
        wait_for(lambda: window.pixel(480, 660) != window.pixel(480, 60))
    file.write_text(flat("0, 1, 0"))
    shows(window, (0, 255, 0))
    wait_for(lambda: "(error)" not in window.title())


def test_an_error_shows_in_a_paused_window(kiln, open_window):
    file = kiln.write("a.metal", flat("0, 1, 0"))
    window = open_window("live", file, "--paused", "--size", "100x100")
    shows(window, (0, 255, 0))
    assert window.pixel(480, 650) == (0, 255, 0)
    file.write_text(flat("0, 1, 0", "nonsense;"))
    wait_for(lambda: window.pixel(480, 650) != (0, 255, 0))


def test_resizing_minimising_and_full_screen(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", flat("u.resolution / 2550, 1")), "--paused")
    shows(window, (96, 54, 255))
    window.xdotool("windowsize", "--sync", window.id, 960, 600)
    window.locate()
    shows(window, (64, 36, 255), (100, 300))
    window.xdotool("windowminimize", "--sync", window.id)
    window.xdotool("windowactivate", "--sync", window.id)
    shows(window, (64, 36, 255), (100, 300))
    window.keys("F11")
    wait_for(lambda: window.locate() == (1400, 900))
    shows(window, (140, 79, 255), (1390, 450))
    assert window.close() == 0


def test_the_window_shows_what_is_exported_and_then_rests(kiln, open_window):
    file = kiln.root / "examples/melting-wax/melting-wax.metal"
    expected = kiln.picture(file, "--time", 7, size="960x540")[..., :3]
    window = open_window("live", file, "--paused", "--time", 7)
    wait_for(lambda: np.array_equal(window.picture()[90:630, :960], expected))

    def is_idle():
        before = window.cpu_ticks()
        time.sleep(1)
        return window.cpu_ticks() == before
    wait_for(is_idle)


def test_transport(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", flat("u.time / 10, fract(u.time * 6), 0")), "--paused")
    shows(window, (0, 0, 0))
    window.keys("Right", "Right", "Right", "Left")
    shows(window, (1, 51, 0))
    enter(window, TIME_FIELD, "4.1")
    shows(window, (105, 153, 0))
    window.drag((300, 698), (1270, 698))
    shows(window, (255, 230, 0))
    window.keys("l", "space")
    wait_for(lambda: window.pixel(*MIDDLE)[0] < 200)


def test_feedback_is_replayed_on_a_seek_and_its_buffer_can_be_seen(kiln, open_window):
    file = kiln.write("a.frag", "uniform sampler2D u_doubleBuffer0;\n"
                                "void main() { vec4 n = texture2D(u_doubleBuffer0, vec2(0.5));\n"
                                "#ifdef DOUBLE_BUFFER_0\ngl_FragColor = n + vec4(1, 0, 0, 1) / 255.0;\n"
                                "#else\ngl_FragColor = vec4(n.rg, 1, 1);\n#endif\n}")
    window = open_window("live", file, "--paused", "--time", 1)
    shows(window, (61, 0, 255))
    enter(window, TIME_FIELD, "0,5")
    shows(window, (31, 0, 255))
    window.keys("b")
    shows(window, (31, 0, 0))
    window.keys("b")
    shows(window, (31, 0, 255))


def test_a_kernel_keeps_the_size_of_the_export(kiln, open_window):
    file = kiln.write("a.metal", """#include <metal_stdlib>
        kernel void size(metal::texture2d<float, metal::access::write> out, uint2 id [[thread_position_in_grid]]) {
            out.write(float4(out.get_width(), out.get_height(), 0, 255) / 255, id);
        }""")
    shows(open_window("live", file, "--size", "160x90"), (160, 90, 0))


def test_a_buffer_is_seen_through_a_range_and_can_be_reset(kiln, open_window):
    source = kiln.write("a.metal", COUNTER.replace("state.z, 255", "0, 255"))
    window = open_window("live", source, "--paused", "--time", 1, "--size", "160x90")
    shows(window, (61, 60, 0))
    window.keys("b")
    shows(window, (61, 60, 60))
    window.keys("f")
    shows(window, (255, 0, 0))
    window.keys("b")
    window.keys("r")
    shows(window, (1, 0, 0))


def test_mouse_keyboard_and_wheel_reach_the_shader(kiln, open_window):
    kiln.write("a.glsl", "// @channel 0 keyboard\nuniform float amount;\nvoid mainImage(out vec4 color, vec2 at) {\n"
                         "  float key = texelFetch(iChannel0, ivec2(65, 2), 0).x;\n"
                         "  color = vec4(iMouse.x / iResolution.x, key, amount, 1); }")
    window = open_window("live", "a.glsl", "--paused", "--set", "amount=@progress*2")
    shows(window, (0, 0, 0))
    window.click(768, 500)
    shows(window, (204, 0, 0))
    window.keys("a")
    shows(window, (204, 255, 0))
    for _ in range(4):
        window.click(768, 500, button=5)
    shows(window, (204, 255, 102))


def test_nan_is_marked(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", flat("uv.x < 0.3 ? sqrt(-p.red) : 1, 1 / step(uv.x, 0.7), 0")))
    shows(window, (255, 255, 0))
    window.keys("n")
    shows(window, (255, 0, 255), (100, 200))
    shows(window, (0, 255, 255), (900, 200))
    shows(window, (255, 255, 0))


def test_stages_and_entry_points(kiln, open_window):
    kiln.write("show/stage-2-b.metal", flat("0, 0, p.red"))
    kiln.write("show/stage-10-c.metal", flat("0, p.red, 0"))
    window = open_window("live", kiln.write("show/show.metal", flat()), "--set", "red=1")
    shows(window, (255, 0, 0))
    for color in (0, 0, 255), (0, 255, 0), (255, 0, 0):
        window.keys("Next")
        shows(window, color)

    window.drop(kiln.write("two.metal", "[[stitchable]] half4 one(float2 at) { return half4(1, 1, 0, 1); }\n"
                                        "[[stitchable]] half4 two(float2 at) { return half4(0, 1, 1, 1); }"))
    shows(window, (255, 255, 0))
    window.keys("Next")
    shows(window, (0, 255, 255))


def test_writing_defaults_changes_nothing_else(kiln, open_window):
    def text(red, tint):
        return (f"\ufeff// é\r\n\t//  @param  red\t{red} 0 1 Was 0.2\r\n// @param tint {tint}\r\n"
                "uniform float red, blue; uniform vec3 tint;\r\n"
                "void main() { gl_FragColor = vec4(red, tint.g, blue, 1); }")
    file = kiln.write("a.frag", text("0.2", "#000000"))
    window = open_window("live", file, "--set", "red=0.75", "--set", "tint=#10c030", "--set", "blue=1")
    shows(window, (191, 192, 255))
    window.keys("ctrl+s")
    wait_for(lambda: file.read_bytes() == (text("0.75", "#10c030") + "\r\n// @param blue 1\r\n").encode())


def test_the_copied_command_makes_the_exported_still(kiln, open_window, desktop):
    kiln.write("it's $a.metal", flat("p.red, u.time, uv.x"))
    window = open_window("live", "it's $a.metal", "--paused", "--time", 0.6, "--size", "64x36", "--set", "red=0.8")
    wait_for(lambda: window.pixel(*MIDDLE)[:2] == (204, 153))
    window.keys("ctrl+c", "ctrl+e")
    wait_for((kiln.folder / "it's $a.png").exists)
    exported = kiln.read_picture("it's $a.png")
    assert exported.shape == (36, 64, 4) and tuple(exported[0, 0, :2]) == (204, 153)

    command = desktop.tool("xclip", "-o", "-selection", "clipboard")
    (kiln.folder / "it's $a.png").unlink()
    subprocess.run(re.sub("^kiln", shlex.quote(str(kiln.program)), command), shell=True, cwd=kiln.folder, check=True)
    assert np.array_equal(kiln.read_picture("it's $a.png"), exported)


def test_a_video_export_can_finish_or_be_cancelled(kiln, open_window):
    kiln.write("short.metal", "// @length 0.5\n" + flat())
    window = open_window("live", "short.metal", "--size", "640x360")
    shows(window, (51, 0, 0))
    window.keys("ctrl+shift+e")
    wait_for((kiln.folder / "short.mp4").exists)
    assert kiln.probe("short.mp4")["video"]["nb_read_frames"] == "30"

    window.drop(kiln.write("long.metal", "// @length 80000\n" + flat("0, p.red, 0")))
    shows(window, (0, 51, 0))
    window.keys("ctrl+shift+e")
    wait_for(lambda: list(kiln.folder.glob(".kiln-*")))
    enter(window, FIRST_FIELD, "1")
    shows(window, (0, 255, 0))
    window.click(*CANCEL)
    wait_for(lambda: not list(kiln.folder.glob(".kiln-*")))
    assert not (kiln.folder / "long.mp4").exists() and window.close() == 0


TONE = flat() + """
float2 sound(float t, constant Params& p) { return float2(p.red * sin(2 * M_PI_F * 220 * t), t / 1000); }"""


def test_sound_follows_sliders_and_seeks_without_clicks(kiln, open_window):
    recording = kiln.folder / "sound.raw"
    window = open_window("live", kiln.write("a.metal", TONE),
                         env={"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(recording)})

    def heard():
        data = recording.read_bytes() if recording.exists() else b""
        return np.frombuffer(data[:len(data) // 8 * 8], np.float32).reshape(-1, 2)

    def peak():
        return np.abs(heard()[-2400:, 0]).max(initial=0)

    wait_for(lambda: peak() == pytest.approx(0.2, abs=1e-3) and heard()[-1, 1] > 2e-4)
    window.click(SLIDER_RIGHT + 4, FIRST_SLIDER)
    wait_for(lambda: peak() == pytest.approx(1, abs=1e-3))
    enter(window, TIME_FIELD, "500")
    wait_for(lambda: 0.5 < heard()[-1, 1] < 0.56)
    window.keys("m")
    wait_for(lambda: peak() == 0)

    # The right side holds the time, so the left must be the tone of that very time.
    samples = heard()
    start = samples[samples[:, 1] > 0][960:4800].astype(float)
    assert np.abs(start[:, 0] - 0.2 * np.sin(2 * np.pi * 220 * start[:, 1] * 1000)).max() < 1e-3
    # Where a busy machine starved the device, it wrote silence of its own, which is left out.
    played = samples[samples[:, 1] != 0, 0]
    assert np.abs(np.diff(played)).max() < 1.3 * 2 * np.pi * 220 / 48000


def test_without_an_audio_device_it_plays_silently_and_says_so(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", TONE), env={"SDL_AUDIODRIVER": "none"})
    wait_for(lambda: "no audio device" in window.messages())
    shows(window, (51, 0, 0))
    assert window.close() == 0


def test_without_a_display_it_points_to_render(kiln):
    kiln.write("a.metal", flat())
    message = kiln.fails("live", "a.metal", env={"DISPLAY": "", "WAYLAND_DISPLAY": "none"})
    assert "no display" in message and "kiln render" in message
    assert "missing.metal" in kiln.fails("live", "missing.metal")


@pytest.mark.parametrize("kind", ["episode", "swiftui", "fragment", "kernel", "shadertoy", "webgl", "glslviewer",
                                  "transition", "isf"])
def test_each_starter_draws_something(kiln, kind):
    name = kiln.run("new", kind, "new/start").stdout.split()[-1]
    assert kiln.run("check", name).stderr == ""
    assert kiln.picture(name, "--time", 1, size="96x54")[..., :3].std() > 10
    assert "already exists" in kiln.fails("new", kind, name)


def test_defaults_are_written_only_to_the_version_that_they_belong_to(kiln, open_window):
    code = "uniform float red;\nvoid main() { gl_FragColor = vec4(red, 0, 0, 1); }\n"
    file = kiln.write("a.frag", code)
    window = open_window("live", file, "--paused", "--set", "red=0.8", "--size", "16x9")
    shows(window, (204, 0, 0))
    file.write_text(code + "broken\n")
    wait_for(lambda: "(error)" in window.title())
    window.keys("ctrl+s", "ctrl+s")
    other = kiln.write("other.frag", "broken too\n")
    window.drop(other)
    wait_for(lambda: window.title().startswith("other.frag"))
    window.keys("ctrl+s")
    assert window.close() == 0
    assert (file.read_text(), other.read_text()) == (code + "broken\n// @param red 0.8\n", "broken too\n")


def test_defaults_that_would_break_the_file_are_not_written(kiln, open_window):
    code = "struct Lamp { float red; };\nuniform Lamp lamps[1];\nvoid main() { gl_FragColor = vec4(lamps[0].red); }\n"
    file = kiln.write("a.frag", code)
    window = open_window("live", file, "--paused", "--set", "lamps[0].red=1")
    shows(window, (255, 255, 255))
    window.keys("ctrl+s")
    assert window.close() == 0 and file.read_text() == code


def test_progress_and_mouse_options_show_as_they_are_exported(kiln, open_window):
    kiln.write("a.glsl", "uniform float amount;\n"
                         "void mainImage(out vec4 c, vec2 at) { c = vec4(iMouse.xy / iResolution.xy, amount, 1); }")
    window = open_window("live", "a.glsl", "--paused", "--set", "amount=@progress", "--progress", 0.6,
                         "--size", "80x46", "--mouse", "16,18.4", "--duration", 0.1)
    shows(window, (51, 102, 153))
    window.keys("ctrl+e")
    wait_for((kiln.folder / "a.png").exists)
    assert (kiln.read_picture("a.png") == (51, 102, 153, 255)).all()
    wait_for(lambda: window.keys("ctrl+shift+e") or (kiln.folder / "a.mp4").exists(), pause=0.5)


def test_the_copied_command_keeps_a_single_sample(kiln, open_window, desktop):
    kiln.write("a.kiln", '{"kiln": 1, "background": "#336699"}')
    window = open_window("live", "a.kiln", "--paused", "--samples", 1)
    shows(window, (51, 102, 153))
    window.keys("ctrl+c")
    wait_for(lambda: "a.kiln" in desktop.tool("xclip", "-o", "-selection", "clipboard", check=False))
    assert "--samples 1" in desktop.tool("xclip", "-o", "-selection", "clipboard")


def test_the_copied_time_is_short_and_in_the_same_frame(kiln, open_window, desktop):
    window = open_window("live", kiln.write("a.metal", flat("u.time * 6, 1, 0")), "--paused")
    shows(window, (0, 255, 0))
    window.keys("Right", "Right")
    shows(window, (51, 255, 0))
    window.keys("ctrl+c")
    wait_for(lambda: "--time 0.0334 " in desktop.tool("xclip", "-o", "-selection", "clipboard", check=False))


def test_a_buffer_is_named_without_the_folder_of_its_shader(kiln, open_window):
    kiln.write("trail.glsl", TRAIL)
    file = kiln.write("a.glsl", SHOW_TRAIL)

    def picker_of(name):
        window = open_window("live", name, "--paused")
        wait_for(lambda: window.pixel(*MIDDLE)[2] == 31)
        window.keys("b")
        wait_for(lambda: window.pixel(*MIDDLE)[2] == 5)
        return window

    with_relative_path = picker_of("a.glsl").picture()[:44, 150:700]
    window = picker_of(file)
    wait_for(lambda: np.array_equal(window.picture()[:44, 150:700], with_relative_path))


def test_escape_closes_a_picker(kiln, open_window):
    kiln.write("trail.glsl", TRAIL)
    window = open_window("live", kiln.write("a.glsl", SHOW_TRAIL), "--paused")
    wait_for(lambda: window.pixel(*MIDDLE)[2] == 31)

    def under_the_bar():
        return window.picture()[48:88, 426:546]
    closed = under_the_bar()
    window.click(*BUFFER_PICKER)
    window.move(700, 22)
    wait_for(lambda: not np.array_equal(under_the_bar(), closed))
    window.keys("Escape")
    wait_for(lambda: np.array_equal(under_the_bar(), closed))


def test_defaults_are_written_to_each_stages_own_file(kiln, open_window):
    first = kiln.write("first.metal", flat())
    second = kiln.write("second.metal",
                        "[[stitchable]] half4 tint(float2 p, half4 c, float green) { return half4(c.r, green, 0, 1); }")
    window = open_window("live", first, "--then", second, "--set", "red=0.4", "--set", "tint.green=0.8")
    shows(window, (102, 204, 0))
    window.keys("ctrl+s")
    wait_for(lambda: "@param green 0.8" in second.read_text())
    assert "@param red 0.4" in first.read_text() and "green" not in first.read_text()


def test_a_path_traced_scene_refines_while_the_clock_runs_and_a_click_focuses(kiln, open_window):
    wall = '{"shape": "box", "size": [9, 9, 0.1], "position": [-4.5, 0, -5], "color": "#fff", "emission": 1}'
    kiln.write("a.kiln", '{"kiln": 1, "renderer": "path", "environment": {"intensity": 0}, "fog": 0, '
                         '"camera": {"position": [0, 0, 5], "aperture": 1}, "ground": {"visible": false}, '
                         f'"nodes": [{wall}]}}')
    window = open_window("live", "a.kiln", "--samples", 16)

    def blurred_pixels():
        row = window.picture()[360, 420:540, 0]
        return ((row > 0) & (row < 215)).sum()
    wait_for(lambda: blurred_pixels() > 30)
    window.click(400, 360)
    wait_for(lambda: blurred_pixels() < 8 and window.pixel(400, 360)[0] > 215)
