"""Expressions, keys and music, in renders, pages and translations."""
import json
import random
import re

import numpy as np
import pytest
from browser import open_translation
from desktop import wait_for
from random_expressions import stable_expression
from tracks import RATE, kicks, write_track


def episode(head, color="p.a, 0, 0", sound=None):
    text = f"{head}\nfloat4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{"
    text += f" return float4({color}, 1); }}\n"
    return text + (f"float2 sound(float t, constant Params& p) {{ return float2({sound}); }}\n" if sound else "")


def color_at(kiln, source, time, *options):
    return list(kiln.picture(source, "--time", time, *options, size="2x2")[0, 0, :3])


def colors_of_clip(kiln, source, *options):
    kiln.run("render", source, "--size", "2x2", "--codec", "ffv1", *options, "-o", "clip.mkv")
    return kiln.frames("clip.mkv")[:, 0, 0, :3] / 255


SOURCES = {
    "a.metal": episode("// @param a 0.2 0 1"),
    "effect.metal": "[[stitchable]] half4 f(float2 at, half4 color, float a) { return half4(a, 0, 0, 1); }",
    "a.frag": "uniform float a;\nvoid main() { gl_FragColor = vec4(a, 0, 0, 1); }",
    "a.fs": '/*{"INPUTS": [{"NAME": "a", "TYPE": "float"}]}*/\nvoid main() { gl_FragColor = vec4(a, 0, 0, 1); }',
}


@pytest.mark.parametrize("name", SOURCES)
def test_keys_move_a_parameter_of_any_dialect(kiln, name):
    source = kiln.write(name, SOURCES[name] + "\r\n//\t@animate a = keys(1: 0.2,  // wait\r\n//   3: 1 in)\r\n")
    assert [color_at(kiln, source, time)[0] for time in (0, 2, 9)] == [51, 102, 255]
    assert color_at(kiln, source, 0.6, "--set", "a=(4+@time)/5-0.52")[0] == 102


def test_an_animation_reads_its_slider_and_other_parameters(kiln):
    kiln.write("a.metal", episode("// @param a 0.2\n// @param b 0\n// @param c #000000\n// @animate a = a + b\n"
                                  "// @animate b = @time / 5\n// @animate c = keys(0: #000000, 2: #00cc00) * 2",
                                  "p.a, p.c.g, p.b"))
    assert color_at(kiln, "a.metal", 1) == [102, 204, 51]
    assert color_at(kiln, "a.metal", 1, "--set", "a=0.4") == [153, 204, 51]
    assert color_at(kiln, "a.metal", 1, "--set", "b=0.6", "--set", "c=[0, b, 0]") == [204, 153, 153]
    assert color_at(kiln, "a.metal", 1, "--set", "a=a")[0] == 51
    first = json.loads(kiln.run("check", "--json", "a.metal").stdout)["entries"][0]["parameters"][0]
    assert (first["default"], first["animation"]) == (0.2, "a + b")


def test_each_stage_of_a_chain_reads_its_own_names(kiln):
    kiln.write("a.frag", "// @param a 0.2\n" + SOURCES["a.frag"])
    kiln.write("b.frag", "// @param a 0.4\n// @animate b = a * @time\nuniform sampler2D picture; uniform float a, b;\n"
                         "void main() { gl_FragColor = vec4(texture2D(picture, vec2(0.5)).r, a, b, 1); }")
    assert color_at(kiln, "a.frag", 2, "--then", "b.frag") == [51, 102, 204]
    assert color_at(kiln, "a.frag", 2, "--then", "b.frag", "--set", "2.b=1.a + 2.a")[2] == 153


def test_motion_blur_sees_keys_within_the_frame(kiln):
    source = kiln.write("a.metal", episode("// @param a 0\n// @animate a = keys(0: 0, 1: 1 hold)"))
    # Half of the light, in sRGB.
    assert color_at(kiln, source, 1, "--shutter", 180)[0] == 188


@pytest.mark.parametrize("name, text", [
    ("a.metal", episode("// @param a 0\n// @param b 0.5\n// @param unused 1", sound="p.a * p.b")),
    ("a.glsl", "// @param b 0.5\nuniform float a, b;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(a); }\n"
               "vec2 mainSound(int n, float t) { return vec2(a * b); }")])
def test_each_sound_sample_has_its_own_value(kiln_on_each_device, name, text):
    kiln = kiln_on_each_device
    kiln.run("render", kiln.write(name, text), "--set", "a=sin(tau * 3000 * @time) * keys(0: 0, 2: 1)", "--time", 0.25,
             "--duration", 1.6, "-o", "a.wav")
    heard = kiln.samples("a.wav")[:, 0]
    time = 0.25 + np.arange(len(heard)) / int(kiln.probe("a.wav")["audio"]["sample_rate"])
    assert np.abs(heard - np.sin(2 * np.pi * 3000 * time) * time / 4).max() < 1e-6


FOLLOWER = ("// @param a 0\n// @param b 0\n// @param c 0\n// @animate a = @bass\n// @animate b = (@beat + 1) / 10\n"
            "// @animate c = min(@onset, 1)")


def check_follows_kicks(colors, hits):
    for beat, hit in enumerate(hits):
        frame = round(hit * 60)
        assert abs(np.argmax(colors[frame - 8:frame + 8, 0]) - 8) <= 1 and colors[frame, 0] > 0.8
        assert colors[frame + 24, 0] < 0.25
        assert colors[frame, 1] == pytest.approx((beat + 1) / 10, abs=0.008)
        assert colors[frame + 12, 2] == pytest.approx(0.2, abs=0.02)


def test_a_clip_follows_its_track_and_lasts_as_long(kiln):
    write_track(kiln.folder / "my songs" / "é.WAV", kicks(3))
    source = kiln.write("a.metal", episode("// @music my songs/é.WAV\n" + FOLLOWER, "p.a, p.b, p.c"))
    colors = colors_of_clip(kiln, source)
    assert len(colors) == 180 and len(kiln.samples("clip.mkv")) == 3 * RATE
    check_follows_kicks(colors, [0.25, 0.75, 1.25, 1.75, 2.25])
    assert color_at(kiln, source, 1.3) == pytest.approx(colors[78] * 255, abs=1)
    assert color_at(kiln, source, 1.5, "--tempo", 60, "--first-beat", 0.5)[1] == 51
    assert color_at(kiln, source, 1.55, "--release", 2)[0] > 200

    kiln.run("render", source, "--size", "2x2", "--codec", "ffv1", "--job", "job", "--chunk", 50, "-o", "job.mkv")
    assert np.array_equal(kiln.frames("job.mkv")[:, 0, 0, :3] / 255, colors)


def test_a_picture_follows_the_shaders_own_sound(kiln):
    sound = "t < 0.25 ? 0 : p.loud * sin(345.6 * fmod(t - 0.25, 0.5)) * exp(-16 * fmod(t - 0.25, 0.5))"
    source = kiln.write("a.metal", episode("// @length 3\n// @param loud 0.5\n" + FOLLOWER, "p.a, p.b, p.c", sound))
    colors = colors_of_clip(kiln, source)
    check_follows_kicks(colors, [0.25, 0.75, 1.25, 1.75, 2.25])
    assert color_at(kiln, source, 1.3) == pytest.approx(colors[78] * 255, abs=1)
    assert color_at(kiln, source, 10.25)[0] > 200
    for command in ("render", source, "-o", "a.png"), ("render", source, "-o", "a.wav"), ("check", source):
        assert "cycle: the sound uses 'a', which follows @bass" in kiln.fails(*command, "--set", "loud=a")


def test_a_filter_follows_the_sound_of_its_footage(kiln):
    write_track(kiln.folder / "a.wav", kicks(2))
    kiln.ffmpeg("-f", "lavfi", "-i", "color=black:4x4:r=60:d=2", "-i", "a.wav", "-c:v", "ffv1", "-c:a", "flac",
                "in.mkv")
    kiln.write("a.frag", "// @animate a = @bass\nuniform sampler2D t; uniform float a;\n"
                         "void main() { gl_FragColor = texture2D(t, vec2(0.5)) + vec4(a, 0, 0, 0); }")
    kiln.run("apply", "a.frag", "in.mkv", "-o", "out.mkv")
    red = kiln.frames("out.mkv")[:, 0, 0, 0]
    assert red[45] > 200 and red[40] < 30


def test_a_plain_soundtrack_keeps_the_usual_length_and_says_so(kiln):
    write_track(kiln.folder / "a.wav", kicks(2))
    said = kiln.run("render", kiln.write("a.frag", SOURCES["a.frag"]), "--audio", "a.wav", "--size", "2x2", "--fps", 1,
                    "-o", "a.mkv").stderr
    assert len(kiln.frames("a.mkv")) == 10 and "--duration auto" in said


def test_tap_counts_from_the_last_click(kiln):
    source = kiln.write("a.metal", episode("// @param a 0\n// @animate a = @tap\n// @taps 3, 1"))
    assert [color_at(kiln, source, time)[0] for time in (0.2, 1.4, 3.6)] == [51, 102, 153]
    assert color_at(kiln, source, 1.4, "--taps", "1.2")[0] == 51


@pytest.mark.parametrize("lines, message", [
    ("// @animate a = 1 + @bas", r"a.metal:3:21: error: .*did you mean '@bass'"),
    ("// @animate a = keys(0: 1,\n//  2: gian)", r"a.metal:4:8: error: .*did you mean 'gain'"),
    ("// @animate a = keys(2: 1, 1: 0)", r"a.metal:3:28: error: keys must be in order"),
    ("// @animate a = gain\n// @animate gain = a", "a.metal:3:4: error: .*cycle: a reads gain reads a"),
    ("// @animate a = [1, @time]", "takes 1 value, but the expression has 2"),
    ("// @animate gian = 1", "did you mean 'gain'"),
    ("// @animate a = 1\n// @animate a = 2", "already animated on line 3"),
    ("// @animate a = @beat", "@beat follows a soundtrack, and 'a.metal' has none"),
    ("// @music missing.mp3", "missing.mp3"),
    ("// @music tempo fast", "tempo takes a number"),
])
def test_bad_animations_are_errors(kiln, lines, message):
    kiln.write("a.metal", episode("// @param a 0\n// @param gain 0\n" + lines))
    assert re.search(message, kiln.fails("render", "a.metal", "-o", "a.png"))


def test_a_bad_value_shows_its_column(kiln):
    message = kiln.fails("render", kiln.write("a.metal", SOURCES["a.metal"]), "--set", "a=1 + sine(2)", "-o", "a.png")
    assert "did you mean 'sin'" in message and "\n1 + sine(2)\n    ^" in message


def test_nan_warns_once_with_its_time(kiln):
    said = kiln.run("render", kiln.write("a.metal", SOURCES["a.metal"]), "--set", "a=sqrt(0.45 - @time)", "--fps", 10,
                    "--duration", 1, "--size", "2x2", "-o", "%d.png").stderr
    assert said.count("NaN") == 1 and "'a' is NaN at 0.500 s" in said


def test_comments_that_only_look_like_directives_stay_comments(kiln):
    kiln.write("a.frag", "// @title Sunrise\n// @music by a friend\n// @animate the water\n// @text is drawn below\n"
                         "// @taps into the noise\n// @fades away\n// @midi soon\n// @titles none\n// @param a 0.2\n"
               + SOURCES["a.frag"])
    assert kiln.run("render", "a.frag", "--size", "2x2", "-o", "a.png").stderr == ""


TIMES = 0.7, 1.9, 3.3
COLUMNS = 90


def decoded(picture):
    """The number that each column holds in its 24 bits."""
    row = picture[0, (np.arange(COLUMNS) * 2 + 1) * picture.shape[1] // (2 * COLUMNS)]
    return (row[:, 0] * 65536 + row[:, 1] * 256 + row[:, 2]) / 2 ** 18 - 32


@pytest.mark.parametrize("seed", [1, 2])
def test_the_renderer_pages_and_translations_agree_on_random_expressions(kiln, browser, seed):
    generator = random.Random(seed)
    texts, truths = zip(*(stable_expression(generator, TIMES) for _ in range(COLUMNS - 2)))
    texts += ("noise(@time * 3) + p0", "random(@time * 7)")
    head = "".join(f"// @param p{i} 0\n// @animate p{i} = {text}\n" for i, text in enumerate(texts))
    kiln.write("a.metal", head + f"""float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{
        float values[] = {{{", ".join(f"p.p{i}" for i in range(COLUMNS))}}};
        uint bits = uint((values[int(uv.x * {COLUMNS})] + 32) * 262144);
        return float4(bits >> 16, bits >> 8 & 255, bits & 255, 255) / 255;
    }}""")
    kiln.run("translate", "a.metal", "--to", "shadertoy", "-o", "b.glsl")
    kiln.run("translate", "a.metal", "--to", "metal", "-o", "b.metal")
    assert "@animate" not in (kiln.folder / "b.glsl").read_text() + (kiln.folder / "b.metal").read_text()
    open_translation(browser, kiln, "a.metal")
    for time, truth in zip(TIMES, np.transpose(truths)):
        native = decoded(kiln.picture("a.metal", "--time", time, size=f"{COLUMNS}x2"))
        assert native[:-2] == pytest.approx(truth, abs=1e-4)
        browser.canvas()
        browser.slide("#finished .time", time)
        assert decoded(browser.canvas()) == pytest.approx(native, abs=1e-4)
        for name, options in ("b.glsl", []), ("b.metal", ["--entry", "rk_fragment"]):
            translated = decoded(kiln.picture(name, "--time", time, *options, size=f"{COLUMNS}x2"))
            assert translated == pytest.approx(native, abs=1e-3), name


def test_a_page_plays_the_track_and_follows_it(kiln, browser):
    write_track(kiln.folder / "a.wav", kicks(4))
    kiln.write("a.metal", episode("// @title 1 2 | <b>a & b</b>\n" + FOLLOWER, "p.a, p.b, p.c"))
    kiln.run("build", "a.metal", "--audio", "a.wav", "--size", "64x36", "--only", "page", "-o", "site")
    browser.open(kiln.folder / "site" / "index.html",
                 first="const Real = Audio; Audio = function (url) { return window.track = new Real(url); };")
    browser.canvas()
    for time in 0.27, 2.6, 1.33:
        browser.slide("#finished .time", time)
        assert browser.canvas()[0, 0] == pytest.approx(color_at(kiln, "a.metal", time, "--audio", "a.wav"), abs=1)
    assert browser.texts("#finished .titles p") == ["<b>a & b</b>"]

    browser.find("#finished .sound").click()
    wait_for(lambda: browser.run("return track.currentTime") > 2.2)
    assert browser.run("return track.duration") == pytest.approx(4, abs=0.06)
    browser.run("track.pause(); track.currentTime = 3.3")
    wait_for(lambda: browser.texts("#finished .clock") == ["3.3 s"])
    assert browser.canvas()[0, 0] == pytest.approx(color_at(kiln, "a.metal", 3.3, "--audio", "a.wav"), abs=1)
    assert browser.texts("#finished .titles p") == [] and browser.complaints() == []


def test_a_translation_carries_the_music_as_keys(kiln):
    write_track(kiln.folder / "a.wav", kicks(3))
    kiln.write("a.metal", episode("// @music a.wav\n" + FOLLOWER, "p.a, p.b, p.c"))
    for language, name, options in ("shadertoy", "b.glsl", []), ("metal", "b.metal", ["--entry", "rk_fragment"]):
        assert "@bass becomes" in kiln.run("translate", "a.metal", "--to", language, "-o", name).stderr
        for time in 0.8, 2.1:
            assert color_at(kiln, name, time, *options) == pytest.approx(color_at(kiln, "a.metal", time), abs=4)


def test_build_starts_the_short_later_and_can_leave_out_the_fades(kiln):
    source = kiln.write("a.metal", episode("// @short 1 from 2\n// @param a 0\n// @animate a = @time / 4", "p.a, 1, 0"))

    def short(*options):
        kiln.run("build", source, "--size", "64x36", "--fps", 10, "--only", "short", *options, "-o", "site")
        return kiln.frames("site/short.mp4")[:, 8, 8]
    faded = short()
    assert len(faded) == 10 and faded[0, 0] == pytest.approx(128, abs=4) and faded[-1, 1] < 200
    assert short("--fades", "off")[-1, :2] == pytest.approx([185, 255], abs=4)
    source.write_text("// @fades off\n" + source.read_text().replace("/ 4", "/ 5"))
    assert short()[-1, :2] == pytest.approx([148, 255], abs=4)
