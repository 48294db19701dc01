"""Lettering over the picture, and as an input."""
import numpy as np
import pytest

BLUE = "void main() { gl_FragColor = vec4(0, 0, 1, 1); }"
SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nFirst é\nline\n\n2\n00:00:03,000 --> 00:00:04,500\n<i>Second</i>\n"


def lettering(kiln, source, time, *options, size="320x180"):
    """How much red there is, which only letters have."""
    return kiln.picture(source, "--time", time, *options, size=size)[..., 0]


def box_of(red):
    rows, columns = np.nonzero(red > 128)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_a_title_has_its_time_place_size_and_colour(kiln_on_each_device):
    kiln = kiln_on_each_device
    source = kiln.write("a.frag", "// @title 1 3 top\u00a0left size\t0.4 #ff8000 fade 0.5 noshadow | HI\n" + BLUE)
    assert not lettering(kiln, source, 0.99).any() and not lettering(kiln, source, 3).any()
    picture = kiln.picture(source, "--time", 2, size="320x180")
    left, top, right, bottom = box_of(picture[..., 0])
    # Inter's capitals are 0.727 em tall.
    assert bottom - top == pytest.approx(0.727 * 0.4 * 180, abs=2) and left < 25 and top < 40
    assert tuple(picture[(top + bottom) // 2, left + 3]) == (255, 128, 0, 255)
    assert tuple(picture[170, 300]) == (0, 0, 255, 255)
    assert lettering(kiln, source, 1.25).max() == pytest.approx(128, abs=2)


def test_lettering_stays_text(kiln):
    def width(text):
        box = box_of(lettering(kiln, kiln.write("a.frag", f"// @title 0 9 | {text}\n" + BLUE), 5, size="960x180"))
        return box[2] - box[0]
    assert width("<b>x</b>") > 5 * width("x")
    assert width("%{pts} $(touch made) &amp; 'a:b' // c") > width("%{pts} $(touch made) & 'a:b'")
    assert not (kiln.folder / "made").exists()


def test_long_lettering_wraps_and_shrinks_to_fit(kiln):
    source = kiln.write("a.frag", f"// @title 0 9 size 0.5 | {'many words ' * 30}\n" + BLUE)
    left, top, right, bottom = box_of(lettering(kiln, source, 5, size="180x320"))
    assert left > 8 and top > 8 and right < 172 and bottom < 312 and bottom - top > 200


def test_subtitles_show_as_titles_do(kiln):
    kiln.write("a.frag", BLUE)
    kiln.write("titled.frag", "// @title 1 2 fade 0 | First é\\nline\n// @title 3 4.5 fade 0 | Second\n" + BLUE)
    kiln.write("my words.SRT", "\ufeff" + SUBTITLES.replace("\n", "\r\n"))
    kiln.write("named.frag", "// @titles my words.SRT\n" + BLUE)
    for time in 1, 2.5, 4.4:
        expected = lettering(kiln, "titled.frag", time)
        assert expected.any() == (time != 2.5)
        assert np.array_equal(lettering(kiln, "a.frag", time, "--titles", "my words.SRT"), expected)
        assert np.array_equal(lettering(kiln, "named.frag", time), expected)
    kiln.run("render", "a.frag", "--titles", "my words.SRT", "--size", "320x180", "--fps", 2, "--duration", 5,
             "--codec", "ffv1", "--job", "job", "--chunk", 3, "-o", "a.mkv")
    assert [frame[..., 0].max() > 128 for frame in kiln.frames("a.mkv")] == [0, 0, 1, 1, 0, 0, 1, 1, 1, 0]


@pytest.mark.parametrize("text, message", [
    (b"1\n00:00:01,000 -> 00:00:02,000\nA\n", "a.srt:1:1: error: expected a subtitle's times"),
    (b"1\n00:00:03,000 --> 00:00:02,000\nA\n", "a.srt:2:1: error: this subtitle ends before it begins"),
    (SUBTITLES.encode("cp1252"), "a.srt:3: error: this lettering is not UTF-8"),
    (SUBTITLES.encode("utf-16"), "UTF-16"),
    (b"1\n00:00:01,000 --> 00:00:02,000\n" + b"a" * 100000, "at most 4096 bytes"),
], ids=["arrow", "backwards", "cp1252", "utf-16", "long"])
def test_bad_subtitles_are_errors(kiln, text, message):
    kiln.write("a.srt", text)
    assert message in kiln.fails("render", kiln.write("a.frag", BLUE), "--titles", "a.srt", "-o", "a.png")


def test_titles_go_over_a_scene_a_chain_and_filtered_footage(kiln):
    kiln.write("a.srt", SUBTITLES)
    kiln.write("a.frag", BLUE)
    kiln.write("blue.frag", "uniform sampler2D t;\n"
                            "void main() { gl_FragColor = vec4(0, texture2D(t, vec2(0)).g, 1, 1); }")
    expected = lettering(kiln, "a.frag", 1, "--titles", "a.srt")
    assert np.array_equal(lettering(kiln, "a.frag", 1, "--titles", "a.srt", "--then", "blue.frag"), expected)
    assert np.abs(lettering(kiln, "a.frag", 1, "--titles", "a.srt", "--samples", 4) - expected).max() <= 1
    kiln.run("apply", "blue.frag", "still.png", "--time", 1, "--titles", "a.srt", "-o", "out.png")
    assert np.array_equal(kiln.read_picture("out.png")[..., 0], expected)
    scene = kiln.write("a.kiln", '{"kiln": 1, "background": "#000000", "nodes": [{"shape": "sphere"}]}')
    assert (lettering(kiln, scene, 1, "--titles", "a.srt")[expected == 255] == 255).all()


@pytest.mark.parametrize("name, code", [
    ("a.frag", "uniform sampler2D word; uniform vec2 u_resolution;\n"
               "void main() { gl_FragColor = vec4(texture2D(word, gl_FragCoord.xy / u_resolution).a, 0, 0, 1); }"),
    ("a.metal", "float4 shade(float2 uv, constant Uniforms& u, texture2d<float> word) {\n"
                "    return float4(word.sample(sampler(), uv).a, 0, 0, 1); }")])
def test_lettering_as_an_input_is_upright(kiln, name, code):
    source = kiln.write(name, "// @text word size 0.5 | L\n" + code)
    for options, is_heavy_below in ([], True), (["--text", "word=T"], False):
        red = lettering(kiln, source, 0, *options)
        left, top, right, bottom = box_of(red)
        assert bottom - top == pytest.approx(0.727 * 90, abs=2) and (left + right) / 2 == pytest.approx(160, abs=5)
        assert (red[bottom - 3].sum() > red[top + 3].sum()) == is_heavy_below


def test_a_missing_font_and_a_wrong_option_are_named(kiln):
    def said(options):
        source = kiln.write("a.frag", f"// @title 0 9 {options} | A\n" + BLUE)
        return kiln.run("render", source, "--time", 5, "--size", "64x36", "-o", "a.png").stderr
    assert "the font 'No Such Face' is not installed" in said('font "No Such Face Bold"')
    assert "did you mean 'bottom'" in said("botom")
    assert said('font "Inter Italic" #ffffff80') == ""
