"""`@input` and `--read`."""
import numpy as np
import pytest
from PIL import Image
from samples import SHOW

LEVELS = np.array([[0, 100], [200, 60]], np.uint8)
# Each reads its picture from 0 to 2 across, so that the right half shows the wrap.
DIALECTS = {
    "a.frag": ("photo", SHOW.replace("photo, vUv", "photo, vUv * vec2(2, 1)")),
    "a.glsl": ("iChannel0", "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at / vec2(4, 2)); }"),
    "a.metal": ("photo", """#include <metal_stdlib>
using namespace metal;
fragment float4 f(float4 at [[position]], texture2d<float> photo, sampler s) {
    return photo.sample(s, at.xy / float2(4, 2));
}""")}


@pytest.fixture(params=DIALECTS)
def read(kiln, request):
    Image.fromarray(LEVELS).save(kiln.folder / "my photo.png")
    name, source = DIALECTS[request.param]

    def red(directive="", option=None):
        kiln.write(request.param, f"// @input {name} my photo.png {directive}\n{source}")
        return kiln.picture(request.param, *(["--read", f"{name}={option}"] if option else []), size="8x2")[..., 0]

    return red


def test_filter_and_wrap(read):
    assert list(read("nearest repeat")[0]) == [0, 0, 100, 100, 0, 0, 100, 100]
    assert list(read("nearest mirror")[0]) == [0, 0, 100, 100, 100, 100, 0, 0]
    assert list(read("nearest repeat", "linear,clamp")[0]) == [0, 25, 75, 100, 100, 100, 100, 100]


def test_flip_and_srgb(read):
    assert np.array_equal(read("flip"), read("noflip")[::-1]) and not np.array_equal(read("flip"), read("noflip"))
    assert read("nearest srgb")[0, 2] == round(255 * ((100 / 255 + 0.055) / 1.055) ** 2.4)


def test_prose_is_a_comment_and_a_mistake_is_named(kiln):
    Image.fromarray(LEVELS).save(kiln.folder / "a.png")
    render = ["render", "a.frag", "--input", "photo=a.png", "--size", "8x8", "-o", "b.png"]
    kiln.write("a.frag", "// @input a: first value\n" + SHOW)
    assert kiln.run(*render).stderr == ""
    kiln.write("a.frag", "// @input photo neerest\n" + SHOW)
    assert "a.frag:1" in kiln.run(*render).stderr
    assert "nearest" in kiln.fails(*render, "--read", "photo=neerest", status=2)
    assert "'photo'" in kiln.fails(*render, "--read", "foto=nearest")


@pytest.mark.parametrize("space", ["\u00a0", "\u2003", "\u3000"])
def test_spaces_of_web_pages_part_the_words_of_a_directive(kiln, space):
    # macOS names its screenshots with a narrow no-break space, which stays part of the name.
    Image.fromarray(LEVELS).save(kiln.folder / "9.41\u202fAM.png")
    directives = " // @input photo 9.41\u202fAM.png nearest noflip \n// @param gain 0.5 0 1 \n".replace(" ", space)
    kiln.write("a.frag", directives + "uniform float gain;\n" + SHOW.replace("vUv); }", "vUv) * gain; }"))
    assert sorted(kiln.picture("a.frag", size="4x4")[1:3, 1:3, 0].flat) == [0, 30, 50, 100]


def test_a_job_keeps_its_inputs_and_how_they_are_read(kiln):
    for number in range(4):
        Image.fromarray(LEVELS + number).save(kiln.folder / f"f{number}.png")
    kiln.write("a.frag", "// @input photo f%d.png\n" + SHOW)
    render = ["render", "a.frag", "--read", "photo=nearest", "--size", "4x4", "--fps", 2, "--duration", "auto"]
    kiln.run(*render, "--job", "job", "--chunk", 1, "-o", "a.apng")
    assert np.array_equal(kiln.frames("a.apng")[:, 1:3, 1:3, 0], [LEVELS + number for number in range(4)])
