"""Each GLSL dialect, against values worked out by hand."""
import json
import subprocess

import numpy as np
import pytest
from PIL import Image


def near(picture, color):
    return np.abs(picture - color).max() <= 1


def image(body, head=""):
    return f"{head}\nvoid mainImage(out vec4 color, in vec2 at) {{ {body} }}\n"


def tab(kind, code, output=None, inputs=(), name=""):
    return {"type": kind, "name": name or kind.title(), "code": code, "outputs": [{"id": output}] if output else [],
            "inputs": [{"channel": channel, "sampler": {"filter": "nearest"}, **source}
                       for channel, source in enumerate(inputs)]}


def export(*tabs):
    return json.dumps({"Shader": {"info": {"name": "Test"}, "renderpass": tabs}})


@pytest.mark.parametrize("kind, source", [
    ("webgl", "precision mediump float; varying vec2 vUv; uniform float uTime;\n"
              "void main() { gl_FragColor = vec4(vUv, uTime, 1.0); }"),
    ("webgl", "#version 300 es\nprecision highp float; uniform vec2 u_resolution; uniform float u_time; out vec4 c;\n"
              "void main() { c = vec4(gl_FragCoord.xy / u_resolution, u_time, 1); }"),
    ("shadertoy", image("color = vec4(at / iResolution.xy, iTime, 0);")),
    ("transition", "vec4 mainImage(vec2 uv) { return getToColor(uv); }\n"
                   "vec4 transition(vec2 uv) { return vec4(uv, progress * ratio * 5.0, 1); }"),
    ("isf", '/*{ "INPUTS": [] }*/ void main() { gl_FragColor = vec4(isf_FragNormCoord, TIME, 1); }'),
])
def test_each_dialect_is_recognised_however_it_was_saved(kiln, kind, source):
    x, y = np.meshgrid((np.arange(16) + 0.5) / 16, 1 - (np.arange(8) + 0.5) / 8)
    truth = np.dstack([x, y, np.full_like(x, 0.4), np.ones_like(x)]) * 255
    for name, text in ("a.glsl", source), ("é b/A.FRAG", "\ufeff" + source.replace("\n", "\r\n").replace("; ", ";\t")):
        assert near(kiln.picture(kiln.write(name, text), "--time", 0.4), truth)
        assert json.loads(kiln.run("check", "--json", name).stdout)["entries"][0]["kind"] == kind


@pytest.mark.parametrize("head, value", [
    ("", "0.0; for (int i = 0; i < 4; ++i) { float unset; unset += 0.15; v += unset; }"),
    ("void give(out float x) { x += 0.6; }", "9.0; give(v)"),
    ("#define PLUS(x) + 0.6 x", "PLUS()"),
    ("float distance(vec2 a, vec2 b) { return 0.6; }", "distance(at, at)"),
    ("float round(float x) { return 0.6; } float sample, buffer;", "round(sample + buffer)"),
    ("// @param point where it is\nfloat six(vec2 point) { return 0.6; }", "six(at)"),
    ("// @param amount 0.6 0 1", "amount"),
    ("", "1.2 * smoothstep(1.0, 0.0, 0.5 + iTime)"),
    ("", "0.6 * tanh(1e4 + at.x)"),
    ("const float table[2] = float[](0.0, 0.6);", "table[int(at.x) + 7]"),
    ("const mat2 m = inverse(mat2(2)); const float a = 1.2, b = a * m[0][0];", "b"),
    ("const float a = sinh(0.0) + uintBitsToFloat(0x3f19999au);", "a"),
    ("float six(mediump float x); lowp float six(highp float x) { return x; }", "six(0.6)"),
    ("", "dFdx(at.x * 0.2) + dFdy(at.y * 0.1) + fwidth(at.x * 0.1 - at.y * 0.2)"),
])
def test_what_webgl_accepts(kiln_on_each_device, head, value):
    kiln = kiln_on_each_device
    assert near(kiln.picture(kiln.write("a.glsl", image(f"float v = {value}; color = vec4(v);", head)))[..., 0], 153)


def test_uniform_blocks_hold_parameters(kiln):
    file = kiln.write("a.frag", """#version 300 es
        layout(std140) uniform First { float red; highp vec2 rest; };
        uniform Second { float green; } named;
        uniform float blue;
        out vec4 color;
        void main() { color = vec4(red + rest.y, named.green, blue, 1.0); }""")
    picture = kiln.picture(file, "--set=red=0.2", "--set=rest=0,0.2", "--set=named.green=0.6", "--set=blue=1")
    assert near(picture, (102, 153, 255, 255))


def test_main_image_may_be_a_macro(kiln):
    assert near(kiln.picture(kiln.write("a.glsl", "#define mainImage(o, u) o += .6 + u.x * 0.\n"))[..., 0], 153)


def test_loose_uniforms_are_typed_parameters(kiln):
    kiln.write("a.frag", "uniform bool on; uniform int n; uniform vec3 tint; uniform mat2 m; uniform float list[2];\n"
                         "void main() { gl_FragColor = vec4(on ? tint.g : 0.0, float(n) * m[1][0], list[1], 1); }")
    settings = [word for pair in ("on=true", "n=4", "tint=#008000", "m=0,0,0.1,0", "list=0,0.2") for word in ("--set",
                                                                                                              pair)]
    assert near(kiln.picture("a.frag", *settings), (128, 102, 51, 255))
    assert "takes 3 values, but 2 were given" in kiln.fails("render", "a.frag", "-o", "b.png", "--set", "tint=1,2")
    assert "cannot hold 0.5" in kiln.fails("render", "a.frag", "-o", "b.png", "--set", "n=0.5")


def test_discard_and_mipmaps(kiln_on_each_device):
    kiln = kiln_on_each_device
    Image.fromarray((np.indices((64, 64)).sum(0) % 2 * 255).astype(np.uint8)).save(kiln.folder / "checks.png")
    kiln.write("a.glsl", image("if (at.x < 1.0) discard; color = texture(iChannel0, (at + 0.0625) / 8.0);",
                               "// @channel 0 checks.png"))
    picture = kiln.picture("a.glsl")[..., 0]
    assert (picture[:, 0] == 0).all() and near(picture[:, 2:], 127.5)


def test_a_shadertoy_export_with_common_buffers_a_cube_and_sound(kiln_on_each_device):
    kiln = kiln_on_each_device
    read = "texelFetch(iChannel0, ivec2(at), 0)"
    kiln.write("a.json", export(
        tab("image", image(f"color = vec4({read}.x / 255.0, texture(iChannel1, vec3(0, 1, 0)).yz, 1);"),
            inputs=[{"ctype": "buffer", "id": 8}, {"ctype": "cubemap", "id": 9}]),
        tab("buffer", image(f"color = {read} + STEP;"), 7, [{"ctype": "buffer", "id": 7}], "Buffer A"),
        tab("buffer", image(f"color = {read} * 2.0;"), 8, [{"ctype": "buffer", "id": 7}], "Buffer B"),
        tab("common", "#define STEP 1.0"),
        tab("cubemap", "void mainCubemap(out vec4 c, vec2 at, vec3 o, vec3 d) { c = vec4(d * 0.4 + 0.4, 1); }", 9),
        tab("sound", "vec2 mainSound(int n, float t) { return vec2(t, float(n % 2)) * 0.5 * STEP; }")))
    assert near(kiln.picture("a.json", "--time", 1, "--fps", 2), (6, 204, 102, 255))
    kiln.run("render", "a.json", "-o", "a.wav", "--duration", 1)
    n = np.arange(44100)
    assert np.allclose(kiln.samples("a.wav"), np.column_stack([n / 44100, n % 2]) * 0.5, atol=1e-6)


def test_feedback_is_the_same_from_any_start_and_steps_once_a_frame(kiln):
    kiln.write("sum.glsl", image("color = texture(iChannel0, vec2(0.5)) + iTime;", "// @channel 0 self"))
    kiln.write("a.glsl", image("color = texture(iChannel0, vec2(0.5)) / 255.0;", "// @channel 0 sum.glsl"))
    kiln.run("render", "a.glsl", "-o", "%d.png", "--size", "4x4", "--time", 3, "--duration", 2.1, "--fps", 10,
             "--samples", 4)
    for picture in kiln.read_picture("20.png"), kiln.picture("a.glsl", "--time", 5, "--fps", 10):
        assert near(picture[..., 0], sum(range(51)) / 10)


def test_glslviewer_includes_defines_and_buffers(kiln):
    kiln.write("lib/half.glsl", "float half_of(float x) { return x * SHARE; }")
    kiln.write("art/a.frag", '#include "half.glsl"\nuniform sampler2D u_buffer0; void main() {\n#ifdef BUFFER_0\n'
                             "gl_FragColor = vec4(0.8);\n#else\n"
                             "gl_FragColor = vec4(half_of(texture2D(u_buffer0, vec2(0.5)).r), 0, 0, 1);\n#endif\n}")
    assert near(kiln.picture("art/a.frag", "-I", "lib", "-D", "SHARE=0.5"), (102, 0, 0, 255))


def test_a_transition_runs_from_one_picture_to_the_other(kiln):
    Image.new("RGB", (5, 9), (200, 0, 0)).save(kiln.folder / "a.png")
    Image.new("RGB", (9, 5), (0, 100, 0)).save(kiln.folder / "b.png")
    kiln.write("a.glsl", "uniform vec3 lift /* = vec3(0., 0., .2) */;\nuniform float gain; // = 1.0\n"
                         "vec4 transition(vec2 uv) {\n"
                         "return mix(getFromColor(uv), getToColor(uv), progress) * gain + vec4(lift, 0); }")
    kiln.run("render", "a.glsl", "--input", "from=a.png", "--input", "to=b.png", "-o", "%d.png", "--size", "4x4",
             "--duration", 1, "--fps", 3)
    for frame, color in enumerate([(200, 0, 51, 255), (100, 50, 51, 255), (0, 100, 51, 255)]):
        assert near(kiln.read_picture(f"{frame}.png"), color)


def test_isf_passes_and_persistent_buffers(kiln):
    kiln.write("a.fs", """/*{ "INPUTS": [{"NAME": "gain", "TYPE": "float", "DEFAULT": 0.1}],
        "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true, "WIDTH": "$WIDTH / 4", "HEIGHT": 1}, {}] }*/
        void main() { vec4 last = IMG_NORM_PIXEL(sum, vec2(0.5));
            gl_FragColor = PASSINDEX == 0 ? last + gain : vec4(last.r, IMG_SIZE(sum) / 10.0, 1); }""")
    assert near(kiln.picture("a.fs", "--time", 1, "--fps", 5), (153, 102, 25.5, 255))


SHOW = "uniform sampler2D photo; varying vec2 vUv; void main() { gl_FragColor = texture2D(photo, vUv); }"
BLOCKS = np.kron(np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (51, 102, 153)]]),
                 np.ones((16, 32, 1))).astype(np.uint8)


@pytest.mark.parametrize("name, save", [
    ("a.png", lambda picture, path: picture.save(path)),
    ("palette.PNG", lambda picture, path: picture.quantize(4).save(path, bits=2)),
    ("a.webp", lambda picture, path: picture.save(path, lossless=True)),
    ("a.jpg", lambda picture, path: picture.save(path, quality=100, subsampling=0)),
    ("turned.jpg", lambda picture, path: picture.rotate(90, expand=True).save(
        path, quality=100, subsampling=0,
        exif=b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0")),
])
def test_pictures(kiln, name, save):
    save(Image.fromarray(BLOCKS), kiln.folder / name)
    kiln.write("a.frag", SHOW)
    assert np.abs(kiln.picture("a.frag", "--input", f"photo={name}", size="64x32")[..., :3] - BLOCKS).max() <= 2
    for deep in ("deep.png", "--depth", 16), ("deep.exr",):
        kiln.run("render", "a.frag", "--input", f"photo={name}", "--size", "64x32", "-o", *deep)
        assert np.abs(kiln.picture("a.frag", "--input", f"photo={deep[0]}", size="64x32")[..., :3] - BLOCKS).max() <= 2

    data = (kiln.folder / name).read_bytes()
    kiln.write(name, data[:len(data) * 2 // 3])
    assert name in kiln.fails("render", "a.frag", "--input", f"photo={name}", "-o", "b.png")
    assert "none.png" in kiln.fails("render", "a.frag", "--input", "photo=none.png", "-o", "b.png")


def ffmpeg(kiln, *arguments):
    subprocess.run(["ffmpeg", "-v", "error", *arguments], cwd=kiln.folder, check=True)


def test_video_is_frame_accurate_and_brings_its_sound(kiln):
    ffmpeg(kiln, "-f", "lavfi", "-i", "color=s=16x16:r=25:d=2,geq=lum=16+N*4:cb=128:cr=128", "-f", "lavfi", "-i",
           "aevalsrc=t/4|t/4:s=48000:d=2", "-c:v", "libx264", "-qp", "0", "-c:a", "pcm_s24le", "in it's.mov")
    kiln.write("a.frag", SHOW)
    kiln.run("render", "a.frag", "--input", "photo=in it's.mov", "--size", "8x8", "--time", 1, "--duration", 0.5,
             "--fps", 50,
             "-o", "a.mov")
    assert np.array_equal(np.round(kiln.frames("a.mov")[:, 4, 4, 1] * 219 / 255 / 4), 25 + np.arange(25) // 2)
    assert np.allclose(kiln.samples("a.mov")[:, 0], (1 + np.arange(24000) / 48000) / 4, atol=1e-5)


def test_audio_is_a_spectrum_and_a_soundtrack(kiln):
    ffmpeg(kiln, "-f", "lavfi", "-i", "aevalsrc=0.01*sin(2*PI*2000*t):s=44100:d=2", "tone.flac")
    kiln.write("a.glsl", image("color = texelFetch(iChannel0, ivec2(at.x, 0), 0);", "// @channel 0 tone.flac"))
    assert abs(np.argmax(kiln.picture("a.glsl", "--time", 1, size="512x1")[0, :, 0]) - 2000 / 44100 * 2048) <= 1
    kiln.run("render", kiln.write("b.glsl", image("")), "--audio", "tone.flac", "-o", "b.mov", "--size", "8x8",
             "--duration", 1)
    assert np.argmax(np.abs(np.fft.rfft(kiln.samples("b.mov")[:, 0]))) == 2000


def test_the_mouse(kiln):
    kiln.write("a.glsl", image("color = vec4(iMouse.xyz / 10.0, 1);"))
    assert near(kiln.picture("a.glsl", "--mouse", "2,6"), (51, 153, 51, 255))


def test_shadertoy_media_or_a_stand_in(kiln):
    media = [{"ctype": "texture", "id": 1, "src": "/media/a/wood.png"}]
    kiln.write("a.json", export(tab("image", image("color = texture(iChannel0, at / 16.0);"), inputs=media)))
    assert "iChannel0 shows a stand-in" in kiln.run("render", "a.json", "-o", "a.png", "--size", "16x16").stderr
    (kiln.folder / "m").mkdir()
    Image.new("RGB", (2, 2), (9, 99, 199)).save(kiln.folder / "m/wood.png")
    assert near(kiln.picture("a.json", "--media", "m"), (9, 99, 199, 255))


@pytest.mark.parametrize("name, source", [
    ("a.frag", '#include "../secret.glsl"\nvoid main() {}'),
    ("a.frag", '#include "link.glsl"\nvoid main() {}'),
    ("a.glsl", image("color = texture(iChannel0, at);", "// @channel 0 ../secret.png")),
    ("a.fs", '/*{ "IMPORTED": {"p": {"PATH": "../secret.png"}} }*/ void main() { gl_FragColor = IMG_THIS_PIXEL(p); }'),
    ("a.metal", '#include "../secret.glsl"\n[[stitchable]] half4 f(float2 at) { return 1; }'),
])
def test_a_shader_reads_nothing_outside_its_folder(kiln, name, source):
    secret = kiln.write("secret.glsl", "// private")
    Image.new("RGB", (2, 2)).save(kiln.folder / "secret.png")
    kiln.write(f"in/{name}", source)
    (kiln.folder / "in/link.glsl").symlink_to(secret)
    assert "outside" in kiln.fails("render", f"in/{name}", "-o", "a.png")
    kiln.run("render", f"in/{name}", "-o", "a.png", "--size", "4x4", "-I", ".")


@pytest.mark.parametrize("name, source, words", [
    ("a.frag", '\n#include "lib.glsl"\nvoid main() {}', "lib.glsl:2:11: error: 'nothing': undeclared"),
    ("a.json", export(tab("image", image("")), tab("buffer", "\n\n" + image("oops;"), 1, name="Buffer A")),
     "a.json (Buffer A):4"),
    ("a.json", '{"Shader": {\n"renderpass": [}}', "a.json:2"),
    ("a.json", '{"name": "x"}', "not a Shadertoy export"),
    ("a.frag", '#include "a.frag"', "cycle"),
    ("a.frag", "float f(float x) { return f(x); } void main() { gl_FragColor = vec4(f(1.0)); }", "ecursion"),
    ("a.frag", "#define A0 x x x x\n" + "".join(f"#define A{n + 1} A{n} A{n} A{n} A{n}\n" for n in range(20)) + "A20",
     "too much text"),
    ("a.fs", '/*{ "PASSES": [{"TARGET": "big", "WIDTH": 90000, "HEIGHT": 90000}, {}] }*/ void main() {}', "'big'"),
    ("a.glsl", image("float big[100000000]; big[int(at.x)] = 1.0; color.x = big[1];"), "'big' holds 100000000"),
    ("a.glsl", image("color.x = f30(at.x);", "float f0(float x) { return x; }\n" + "".join(
        f"float f{n + 1}(float x) {{ return f{n}(f{n}(x)); }}\n" for n in range(30))), "inlined"),
], ids=range(10))
def test_errors_name_their_cause(kiln, name, source, words):
    kiln.write("lib.glsl", "\nfloat x = nothing;")
    assert words in kiln.fails("render", kiln.write(name, source).name, "-o", "a.png")


@pytest.mark.parametrize("entry", ["void main() { gl_FragColor = vec4(1); }",
                                   "void mainImage(out vec4 color, vec2 at) { color = vec4(1); }",
                                   "vec4 transition(vec2 uv) { return vec4(1); }"])
@pytest.mark.parametrize("text, line, words", [
    ("\nfloat f(float x) {\nif (x > 0.0) {\nreturn x; }\nENTRY", 2, "'{' on this line is never closed"),
    ("float f(float x) {\nreturn sin(x * (2.0 + x);\n}\nENTRY", 2, "'(' on this line is never closed"),
    ("ENTRY\n\nfloat f(float x) { return x;", 3, "'{' on this line is never closed"),
    ("const float a = 1.0\nENTRY", 2, "syntax error"),
    ("float f(float x) { return x; }\n}\nENTRY", 2, "syntax error"),
], ids=range(5))
def test_a_slip_outside_the_entry_point_is_named_at_its_line(kiln, entry, text, line, words):
    message = kiln.fails("check", kiln.write("a.glsl", text.replace("ENTRY", entry)).name)
    assert message.startswith(f"a.glsl:{line}:") and words in message


def test_the_reveal_example_uncovers_its_picture(kiln):
    Image.fromarray(BLOCKS).save(kiln.folder / "a.png")
    shown = [kiln.picture(kiln.root / "examples/reveal.frag", "--input", "uPicture=a.png", "--progress", progress,
                          size="64x32") for progress in (0, 0.3, 0.6, 1)]
    assert (shown[0][..., 3] == 0).all() and near(shown[3], np.dstack([BLOCKS, np.full((32, 64), 255)]))
    assert 0 < shown[1][..., 3].mean() < shown[2][..., 3].mean() < 255


def test_blanks_of_web_pages_are_spaces(kiln):
    kiln.write("é.glsl", "#define\u00a0RED\u20030.2\n")
    kiln.write("a.frag", '\u00a0#include "é.glsl"\n#if 0\nπ\n#endif\n#define UNUSED −1\n'
               "void\u00a0main() {\n\u00a0\u00a0gl_FragColor\u200b = vec4(RED, /* × */ 0, 1,\u30001); // ½\n}")
    assert near(kiln.picture("a.frag"), (51, 0, 255, 255))


@pytest.mark.parametrize("source, start", [
    ("void main() {\n/* é */ gl_FragColor = vec4(1.−.5); }", "a.frag:2:32: error: the character U+2212 (−) is"),
    ("#define HALF (1.–.5)\nvoid main() { gl_FragColor = vec4(HALF); }", "a.frag:1:17: error: the character U+2013"),
    (b"void main() { float caf\xe9; }", "a.frag:1:24: error: the byte 0xE9"),
])
def test_character_that_glsl_lacks_is_named(kiln, source, start):
    assert kiln.fails("check", kiln.write("a.frag", source).name, errors="replace").startswith(start)


def test_what_hosts_let_pass(kiln):
    kiln.write("tone.glsl", "struct Tone { float round, length; };\nfloat round(float x) { return x * 0.5; }")
    kiln.write("a.frag", '#include "tone.glsl";\n'
                         "void main() { Tone tone = Tone(3.0, 0.4);\n"
                         "gl_FragColor = vec4(round(saturate(tone.round)) * length(tone.length), 0, 0, 1); }")
    assert near(kiln.picture("a.frag"), (51, 0, 0, 255))


def test_the_camera_of_three_js(kiln):
    kiln.write("a.frag", """float depthOfOrigin(mat4 viewMatrix) { return -(viewMatrix * vec4(0, 0, 0, 1)).z; }
    void main() {
        float depth = depthOfOrigin(viewMatrix);
        gl_FragColor = vec4(cameraPosition.z * 0.2, depth * 0.4, isOrthographic ? 1 : 0, 1); }""")
    assert near(kiln.picture("a.frag"), (51, 102, 0, 255))
    assert near(kiln.picture("a.frag", "--set", "cameraPosition=0,0,3", "--set", "isOrthographic=true"),
                (153, 102, 255, 255))
    kiln.write("own.frag", "void main() { vec3 cameraPosition = vec3(0.2); gl_FragColor = vec4(cameraPosition, 1); }")
    assert near(kiln.picture("own.frag"), (51, 51, 51, 255))
    assert "cameraPosition" not in kiln.run("check", "own.frag").stdout


def test_member_of_an_array_of_structures_is_set(kiln):
    kiln.write("a.frag", "struct Light { vec3 color; }; uniform Light lights[2];\n"
               "void main() { gl_FragColor = vec4(lights[1].color, 1); }")
    assert near(kiln.picture("a.frag", "--set", "lights[1].color=1,0,0"), (255, 0, 0, 255))


@pytest.mark.parametrize("source, ending", [
    ('#include "a.frag"\n', "or in a cycle"),
    ('#include "../b.glsl"\n', "name its folder with -I"),
    ("void main() { gl_Position = vec4(position, 1); }", "give Kiln the fragment shader"),
])
def test_message_ends_with_its_point(kiln, source, ending):
    assert kiln.fails("check", kiln.write("a.frag", source).name).splitlines()[0].endswith(ending)
