"""--then and @then."""
import json

import numpy as np
import pytest
from simulations import COUNTER

HEAD = "#include <metal_stdlib>\n#include <SwiftUI/SwiftUI_Metal.h>\nusing namespace metal;\n"

# Each passes its picture on, times `gain`.
STAGES = {
    "color.metal": HEAD + """// @param gain 1
        [[stitchable]] half4 dim(float2 p, half4 c, float gain) { return half4(c.rgb * gain, c.a); }""",
    "layer.metal": HEAD + """// @param gain 1
        [[stitchable]] half4 copy(float2 p, SwiftUI::Layer layer, float gain) { return layer.sample(p) * half4(gain,
                gain, gain, 1); }""",
    "kernel.metal": HEAD + """// @param gain 1
        kernel void copy(texture2d<float> in, texture2d<float, access::write> out, constant float& gain,
                uint2 id [[thread_position_in_grid]]) {
            out.write(in.read(id) * float4(gain, gain, gain, 1), id);
        }""",
    "scatter.metal": HEAD + """// @param gain 1
        kernel void copy(texture2d<float> in, texture2d<float, access::write> out, constant float& gain,
                uint2 id [[thread_position_in_grid]]) {
            out.write(in.read(id ^ 1) * float4(gain, gain, gain, 1), id ^ 1);
        }""",
    "episode.metal": """// @param gain 1
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> in) {
            return in.sample(sampler(), uv) * float4(float3(p.gain), 1);
        }""",
    "webgl.frag": """// @param gain 1
        uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution; uniform float gain;
        void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_tex0Resolution) * vec4(vec3(gain), 1); }""",
    "filter.fs": """/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "gain", "TYPE": "float", "DEFAULT": 1, "MAX": 10}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage) * vec4(vec3(gain), 1); }""",
}

RAMP = """// @param gain 1
    float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return float4(float3(uv, 0.2) * p.gain,
            uv.x < 0.5 ? 0.4 : 1); }"""


@pytest.fixture
def stages(kiln):
    kiln.write("ramp.metal", RAMP)
    for name, code in STAGES.items():
        kiln.write(name, code)
    return kiln


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_gets_the_picture_upright_with_its_alpha(stages, name):
    assert np.abs(stages.picture("ramp.metal", "--then", name) - stages.picture("ramp.metal")).max() <= 1


def test_a_picture_passes_through_every_dialect_in_floats(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("ramp.metal", RAMP)
    chain = [word for name, code in STAGES.items() for word in ("--then", kiln.write(name, code))]
    gains = ["--set", "1.gain=8", "--set", "color.gain=0.0005", "--set", "4.gain=125", "--set", "filter.gain=2"]
    assert np.abs(kiln.picture("ramp.metal", *chain, *gains) - kiln.picture("ramp.metal")).max() <= 1


def test_shadertoy_is_opaque_at_a_join(stages):
    stages.write("toy.glsl", "void mainImage(out vec4 color, vec2 place) { color = vec4(0.4, 0, 0, 0); }")
    assert stages.picture("toy.glsl", "--then", "color.metal")[0, 0].tolist() == [102, 0, 0, 255]
    stages.write("show.glsl",
                 "void mainImage(out vec4 color, vec2 place) { color = texture(iChannel0, place / iResolution.xy); }")
    assert (stages.picture("ramp.metal", "--then", "show.glsl")[..., :3] == stages.picture("ramp.metal")[..., :3]).all()


@pytest.mark.parametrize("samples", [1, 4])
def test_a_scene_may_come_first(stages, samples):
    scene = stages.root / "examples" / "scenes" / "mug.kiln"
    plain = stages.picture(scene, "--samples", samples, size="48x32")
    halved = stages.picture(scene, "--samples", samples, "--then", "color.metal", "--set", "gain=0.5", size="48x32")
    assert plain[..., :3].std() > 5 and np.abs(halved[..., :3] - plain[..., :3] / 2).max() <= 1


def test_each_stage_has_its_own_clock(stages):
    stages.write("counter.metal", "// @rate 30\n" + COUNTER)
    stages.write("later.metal", "// @rate 5\n" + COUNTER.replace("uint3& state) {\n",
                                                                 "uint3& state, texture2d<float> in) {\n").replace(
        "state.y, state.z", "255 * in.read(uint2(0)).r, 0"))
    assert stages.picture("counter.metal", "--then", "later.metal", "--time", 2)[0, 0, :2].tolist() == [11, 61]


def test_a_directive_names_the_next_stage_beside_its_file(stages):
    stages.write("my work/first.metal", "// @then next one.metal:dim\n" + RAMP)
    stages.write("my work/next one.metal", STAGES["color.metal"].replace("gain 1", "gain 0.5") +
                 "\n[[stitchable]] half4 other(float2 p) { return 0; }")
    assert stages.picture("my work/first.metal", "--then", "layer.metal", "--set", "copy.gain=0.5")[0, -1, 2] == 13
    (entry,) = json.loads(stages.run("check", "--json", "my work/first.metal").stdout)["entries"]
    assert [parameter["name"] for parameter in entry["parameters"]] == ["gain", "2.gain"]


def test_two_effects_of_one_file(kiln):
    code = HEAD + """[[stitchable]] half4 fill(float2 p) { return half4(0.2, 0, 0, 1); }
                     [[stitchable]] half4 turn(float2 p, half4 c) { return c.gbra; }"""
    kiln.write("two.metal", code)
    assert kiln.picture("two.metal", "--entry", "fill", "--then", ":turn")[0, 0].tolist() == [0, 0, 51, 255]
    assert kiln.picture(kiln.write("own.metal", "// @then :turn\n" + code))[0, 0].tolist() == [0, 0, 51, 255]
    assert "--entry fill --then :turn" in kiln.run("check", "two.metal", "--entry", "fill", "--entry", "turn").stderr


def test_a_parameters_own_dotted_name_wins(stages):
    stages.write("dotted.frag", """struct Color { float gain; }; uniform Color color;
        void main() { gl_FragColor = vec4(color.gain, 0, 0, 1); }""")
    assert stages.picture("dotted.frag", "--then", "color.metal", "--set", "color.gain=0.4")[0, 0, 0] == 102
    assert stages.picture("dotted.frag", "--then", "color.metal", "--set", "color.gain=0.4", "--set",
                          "dim.gain=2")[0, 0, 0] == 204


def test_a_name_that_fits_several_stages(stages):
    chain = ["render", "ramp.metal", "--then", "color.metal", "--then", "color.metal", "--size", "4x4", "-o", "a.png"]
    assert "name the stage by its position" in stages.fails(*chain, "--set", "color.gain=2")
    assert "sets only that of stage 1" in stages.run(*chain, "--set", "gain=2").stderr


def test_apply_filters_through_a_chain(stages):
    stages.ffmpeg("-f", "lavfi", "-i", "testsrc=size=32x16", "-frames:v", 1, "photo.png")
    stages.run("apply", "webgl.frag", "photo.png", "--then", "color.metal", "--set", "2.gain=0.5", "-o", "out.png")
    assert np.abs(stages.read_picture("out.png")[..., :3] - stages.read_picture("photo.png")[..., :3] / 2).max() <= 1


@pytest.mark.parametrize("first, second, place, message", [
    ("a.metal", "", "a.metal:1:", "the chain includes itself"),
    ("b.metal", "// @then a.metal\n", "b.metal:1:", "the chain includes itself"),
    ("ramp.metal", "", "a.metal:1:", "reads no picture"),
    ("absent.metal", "", "a.metal:1:", "absent.metal"),
    ("b.metal:other", "", "a.metal:1:", "has no entry point 'other'"),
])
def test_a_bad_link_is_an_error_at_its_line(stages, first, second, place, message):
    stages.write("a.metal", f"// @then {first}\n" + STAGES["color.metal"])
    stages.write("b.metal", second + STAGES["layer.metal"])
    said = stages.fails("render", "a.metal", "-o", "a.png")
    assert place in said and message in said
