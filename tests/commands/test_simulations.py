"""@buffer, @pass, @rate and @feedback."""
import numpy as np
import pytest
from simulations import AGENTS, COUNTER, LIFE, SHADE

HEAD = "#include <metal_stdlib>\nusing namespace metal;\n"


def test_a_glider_after_1000_generations(kiln_on_each_device):
    source = kiln_on_each_device.write("life.metal", LIFE)
    # Step 0 is the first generation, and a glider moves one cell along each axis in four.
    picture = kiln_on_each_device.picture(source, "--time", 9.99, size="37x29")
    cells = {(x, 28 - row) for row, x in np.argwhere(picture[..., 0] == 255)}
    assert cells == {((x + 250) % 37, (y + 250) % 29) for x, y in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]}


def test_the_heat_equation_meets_its_closed_form(kiln_on_each_device):
    source = kiln_on_each_device.write("heat.metal", """
        // @rate 10
        // @buffer heat 64x32 repeat
        // @pass warm once
        // @pass spread before=heat after=heat steps 20
        kernel void warm(texture2d<float, access::write> heat, uint2 id [[thread_position_in_grid]]) {
            heat.write(float4(sin(2 * M_PI_F * id.x / 64) * cos(2 * M_PI_F * id.y / 32)), id);
        }
        kernel void spread(texture2d<float> before, texture2d<float, access::write> after,
                uint2 id [[thread_position_in_grid]]) {
            constexpr sampler s;
            float2 uv = (float2(id) + 0.5) / float2(64, 32);
            float4 around = before.sample(s, uv, int2(1, 0)) + before.sample(s, uv, int2(-1, 0)) +
                            before.sample(s, uv, int2(0, 1)) + before.sample(s, uv, int2(0, -1));
            after.write(mix(before.read(id), around / 4, 0.4), id);
        }
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> heat) {
            return float4(0.5 + 0.5 * heat.read(uint2(uv * u.resolution)).xxx, 1);
        }""")
    picture = kiln_on_each_device.picture(source, "--time", 0.9, size="64x32")[::-1, :, 0]
    y, x = np.indices((32, 64))
    across, up, diffusivity, turns = 2 * np.pi / 64, 2 * np.pi / 32, 0.1, 10 * 20
    truth = np.sin(across * x) * np.cos(up * y) * np.exp(-diffusivity * (across**2 + up**2) * turns)
    assert np.abs(picture - 127.5 * (1 + truth)).max() < 0.75


def test_agents_give_the_same_bits_on_each_device(kiln):
    source = kiln.write("agents.metal", AGENTS)
    for device in ("cpu", "vulkan"):
        kiln.run("render", source, "--size", "96x64", "--time", 2, "--math", "portable", "--device", device, "-o",
                 f"{device}.exr")
    assert (kiln.folder / "cpu.exr").read_bytes() == (kiln.folder / "vulkan.exr").read_bytes()
    assert kiln.picture(source, "--time", 2, size="96x64")[..., 0].std() > 10


def test_a_draft_and_a_film_show_the_same_simulation(kiln):
    source = kiln.write("agents.metal", AGENTS)
    for rate in (15, 60):
        kiln.run("render", source, "--size", "96x64", "--duration", 1, "--fps", rate, "-o", f"{rate}-%02d.png")
    for frame in range(15):
        assert (kiln.read_picture(f"15-{frame:02}.png") == kiln.read_picture(f"60-{4 * frame:02}.png")).all()
    assert (kiln.read_picture("15-03.png") != kiln.read_picture("15-04.png")).any()


@pytest.mark.parametrize("time, fps, steps",
                         [(0, 60, 1), (0.1, 10, 4), (0.29, 100, 9), (0.3, 60, 10), (4.1, "30000/1001", 124)])
def test_steps_are_counted_exactly(kiln, time, fps, steps):
    source = kiln.write("counter.metal", "// @rate 30\n" + COUNTER)
    assert kiln.picture(source, "--time", time, "--fps", fps)[0, 0, :3].tolist() == [steps, steps - 1,
                                                                                     round((steps - 1) * 2)]


def test_without_a_rate_a_step_is_a_frame(kiln):
    source = kiln.write("counter.metal", COUNTER)
    assert kiln.picture(source, "--time", 2, "--fps", 20)[0, 0, :3].tolist() == [41, 40, 120]


def test_parameters_are_evaluated_in_each_step_and_shared_by_passes(kiln):
    source = kiln.write("sum.metal", """
        // @rate 10
        // @param gain 1
        // @buffer sum 1
        // @pass add
        kernel void add(device float& sum, constant Params& settings) { sum += settings.gain; }
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, constant float& sum) {
            return float4(sum, p.gain, 0, 255) / 255;
        }""")
    assert kiln.picture(source, "--time", 1, "--set", "gain=@time*10")[0, 0, :2].tolist() == [55, 10]


FEEDBACK = {
    "episode.metal": """// @feedback last
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> last) {
            return float4(last.sample(sampler(), uv).r + (uv.y > 0.5 ? 0.001 : 0), 0, 0, 1);
        }""",
    "kernel.metal": HEAD + """// @feedback last
        kernel void keep(texture2d<float> last, texture2d<float, access::write> out,
                uint2 id [[thread_position_in_grid]]) {
            out.write(float4(last.read(id).r + (id.y < 4 ? 0.001 : 0), 0, 0, 1), id);
        }""",
    "effect.metal": HEAD + """#include <SwiftUI/SwiftUI_Metal.h>
        // @feedback layer
        [[stitchable]] half4 keep(float2 place, SwiftUI::Layer layer) {
            return half4(layer.sample(place).r + (place.y < 4 ? 0.001 : 0), 0, 0, 1);
        }""",
    "toy.glsl": """// @feedback iChannel0
        void mainImage(out vec4 color, vec2 place) {
            color = vec4(texture(iChannel0, place / iResolution.xy).r + (place.y > 4.0 ? 0.001 : 0.0), 0, 0, 1);
        }""",
    "webgl.frag": """// @feedback last nearest
        uniform sampler2D last;
        uniform vec2 u_resolution;
        void main() {
            float before = texture2D(last, gl_FragCoord.xy / u_resolution).r;
            gl_FragColor = vec4(before + (gl_FragCoord.y > 4.0 ? 0.001 : 0.0), 0, 0, 1);
        }""",
}


@pytest.mark.parametrize("name", FEEDBACK)
def test_feedback_keeps_floats_and_stays_upright(kiln, name):
    picture = kiln.picture(kiln.write(name, FEEDBACK[name]), "--time", 3.99, "--fps", 100)
    assert picture[:, 5, 0].tolist() == [102] * 4 + [0] * 4


def test_feedback_goes_by_frames_whatever_the_rate(kiln):
    source = kiln.write("both.metal", "// @rate 7\n// @feedback last\n" + COUNTER.replace(
        "constant uint3& state)", "constant uint3& state, texture2d<float> last)").replace(
        "state.z", "255 * last.read(uint2(0)).b + 1"))
    assert kiln.picture(source, "--time", 1, "--fps", 20)[0, 0, :3].tolist() == [8, 7, 21]


def test_an_episode_reads_an_input_upright(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "testsrc=size=16x8", "-frames:v", 1, "photo.png")
    source = kiln.write("show.metal", """
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> photo, sampler s) {
            return photo.sample(s, uv);
        }""")
    assert (kiln.picture(source, "--input", "photo=photo.png") == kiln.read_picture("photo.png")).all()


KERNELS = """kernel void fill(device float* cells, uint id [[thread_position_in_grid]]) { cells[id] = 1; }
kernel void paint(device int* cells, uint id [[thread_position_in_grid]]) { cells[id] = 1; }
float helper() { return 1; }
"""


@pytest.mark.parametrize("lines, line, message", [
    ("@buffer cells 4|@pass fil", 2, "no kernel is named 'fil'; did you mean 'fill'?"),
    ("@buffer cells 4|@pass helper", 2, "'helper' is not a kernel"),
    ("@buffer cell 4|@pass fill", 2, "no buffer is named 'cells'; did you mean 'cell'?"),
    ("@buffer cells 4|@pass fill cells=other", 2, "no buffer is named 'other'"),
    ("@buffer cells 4|@pass fill cell=cells", 2, "'fill' has no argument 'cell'"),
    ("@buffer cells 4|@pass fill|@pass paint", 1, "disagree on its type"),
    ("@buffer cells 4|@buffer cells 5", 2, "already declared on line 1"),
    ("@buffer cells 2000000000|@pass fill", 1, "'cells' is too large for"),
    ("@buffer cells 99999999999x99999999999|@pass fill", 1, "too large for any device"),
    ("@buffer cells 0|@pass fill", 1, "'0' is not a size"),
    ("@buffer cells 4 wrap|@pass fill", 1, "no option 'wrap'"),
    ("@buffer cells 4|@pass fill steps=2", 2, "write 'steps 2'"),
    ("@buffer cells 4|@pass fill steps 0", 2, "steps takes a whole number"),
    ("@buffer cells 4|@pass fill group 64x64", 2, "at most 1024 threads"),
    ("@buffer cells 4|@pass fill threads 100000x100000", 2, "the limit is"),
    ("@buffer cells 4|@pass fill|@rate fast", 3, "@rate takes a number"),
    ("@feedback last", 1, "no input texture is named 'last'"),
    ("@channel 0 self", 1, "in Metal, use @feedback"),
])
def test_a_bad_directive_is_an_error_at_its_line(kiln, lines, line, message):
    source = kiln.write("bad.metal", "".join(f"// {each}\n" for each in lines.split("|")) + KERNELS + SHADE)
    said = kiln.fails("render", source, "--size", "8x8", "-o", "a.png")
    error = next(each for each in said.splitlines() if "error" in each)
    assert f"bad.metal:{line}:" in error and message in error


def test_outside_episodes_a_line_of_prose_is_a_comment(kiln):
    lines = ["buffer holds the pixels", "pass it on", "rate of decay", "then we return", "feedback is welcome"]
    prose = "".join(f"// @{line}\n" for line in lines)
    for name, code in [("a.metal", "[[stitchable]] half4 red(float2 p) { return half4(1, 0, 0, 1); }"),
                       ("a.glsl", "void mainImage(out vec4 color, vec2 place) { color = vec4(1, 0, 0, 1); }")]:
        assert kiln.run("render", kiln.write(name, prose + code), "--size", "2x2", "-o", "a.png").stderr == ""
        assert kiln.read_picture("a.png")[0, 0].tolist() == [255, 0, 0, 255]


def test_what_has_no_effect_is_warned_of(kiln):
    source = kiln.write("idle.metal",
                        "// @buffer cells 4 repeat\n// @buffer spare 4\n// @pass fill\n" + KERNELS + SHADE)
    said = kiln.run("check", source).stderr
    for warning in ["'repeat' is ignored", "no argument is bound to 'spare'", "does not run 'paint'"]:
        assert warning in said


def test_a_guessed_value_and_a_misspelt_buffer_are_warned_of(kiln):
    source = kiln.write("slips.metal", LIFE.replace("texture2d<float> cells) {\n    return float4(cells",
                                                    "texture2d<float> cels) {\n    return float4(cels")
                        .replace("kernel void seed(", "kernel void seed(constant uint& count, "))
    said = kiln.run("render", source, "--size", "8x8", "-o", "a.png").stderr
    assert "did you mean the buffer 'cells'?" in said and "guessed count=" in said


@pytest.mark.parametrize("line",
                         ["@then grain", "@then grain.frag amount=1", "@feedback last repaet", "@buffer a picture"])
def test_a_directive_that_is_nearly_right_is_warned_of(kiln, line):
    source = kiln.write("a.frag", f"// {line}\nuniform sampler2D last;"
                        "void main() { gl_FragColor = texture2D(last, vec2(0)); }")
    assert "a.frag:1:4: warning" in kiln.run("check", source).stderr


def test_a_file_saved_on_windows_runs_the_same(kiln):
    kiln.write("clean.metal", LIFE)
    kiln.write("Sauvé ici/LIFE.METAL",
               b"\xef\xbb\xbf" + LIFE.lstrip().replace("\n", "\r\n").replace(" cells ", "\tcells\t").encode())
    clean, saved = (kiln.picture(name, "--time", 1, size="37x29") for name in ("clean.metal", "Sauvé ici/LIFE.METAL"))
    assert (clean == saved).all()


def test_a_discarded_pixel_of_a_shadertoy_buffer_keeps_its_colour(kiln_on_each_device):
    source = kiln_on_each_device.write("keep.glsl", """// @channel 0 self
        void mainImage(out vec4 color, vec2 place) { if (iFrame > 0) discard; color = vec4(1, 0, 0, 1); }""")
    assert kiln_on_each_device.picture(source, "--time", 0.5)[0, 0].tolist() == [255, 0, 0, 255]


def test_noflip_reads_a_buffer_from_its_top(kiln):
    source = kiln.write("still.glsl", """// @channel 0 self nearest noflip
        void mainImage(out vec4 color, vec2 place) {
            ivec2 fromTop = ivec2(place.x, iResolution.y - place.y);
            color = iFrame == 0 ? vec4(fromTop.y < 2) : texelFetch(iChannel0, fromTop, 0);
        }""")
    for frame in (1, 2):
        assert kiln.picture(source, "--time", frame, "--fps", 1)[:, 0, 0].tolist() == [255] * 2 + [0] * 6


def test_only_the_textures_that_a_pass_reaches_count_against_its_limit(kiln):
    targets = ", ".join(f'{{"TARGET": "t{n}", "FLOAT": true}}' for n in range(17))
    steps = "".join(f"if (PASSINDEX == {n + 1}) gl_FragColor = IMG_THIS_PIXEL(t{n}) + vec4(2, 0, 0, 0) / 255.0;\n"
                    for n in range(17))
    code = f'/*{{"PASSES": [{targets}, {{}}]}}*/\nvoid main() {{ gl_FragColor = vec4(0, 0, 0, 1);\n{steps}}}'
    assert kiln.picture(kiln.write("relay.fs", code))[0, 0].tolist() == [34, 0, 0, 255]
    message = kiln.fails("check",
                         kiln.write("all.fs", code.replace("PASSINDEX ==", "TIME <").replace(")  gl", ".0) gl")))
    assert "all.fs" in message and "17 textures" in message and "the pass '" in message


def test_a_vertex_function_with_further_triangles_is_warned_of(kiln):
    code = HEAD + """struct V { float4 place [[position]]; };
        vertex V corners(uint id [[vertex_id]]) {
            const float2 places[COUNT] = {{-1, -1}, {3, -1}, {-1, 3}};
            return {float4(places[id], 0, 1)};
        }
        fragment float4 fill(V in [[stage_in]]) { return 1; }"""
    source = kiln.write("two.metal", code)
    assert "draws only the triangle of the first three" in kiln.run("check", source, "-D", "COUNT=6").stderr
    assert kiln.run("check", source, "-D", "COUNT=3").stderr == ""
