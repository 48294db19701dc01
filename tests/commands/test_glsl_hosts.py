"""What each GLSL host gives a shader, against values worked out from the host's own source."""
import json

import numpy as np
import pytest
from browser import open_translation
from PIL import Image
from test_glsl import BLOCKS, image, near

BONZOMATIC = """#version 420 core
uniform float fGlobalTime, fFrameTime, midi01;
uniform vec2 v2Resolution;
uniform sampler1D texFFT, texFFTSmoothed, texFFTIntegrated;
uniform sampler2D texPreviousFrame, texNoise;
layout(r32ui) uniform coherent uimage2D[3] computeTex;
layout(r32ui) uniform coherent uimage2D[3] computeTexBack;
in vec2 out_texcoord;
layout(location = 0) out vec4 out_color;
void neverCalled() { imageAtomicAdd(computeTex[0], ivec2(midi01), 1); }
"""


def entry_of(kiln, *arguments):
    return json.loads(kiln.run("check", "--json", *arguments).stdout)["entries"][0]


def save_blocks(kiln):
    Image.fromarray(BLOCKS).save(kiln.folder / "blocks.png")


def test_check_says_which_host_and_what_everything_was_given(kiln):
    kiln.write("a.frag", """uniform float uTime, gain /* = 2.0 */, other; uniform sampler2D photo;
        uniform vec2 photoSize; varying vec2 vNormalizedPlace; varying float vDepth;
        void main() { gl_FragColor = texture2D(photo, vNormalizedPlace * photoSize) * uTime * gain * other; }""")
    entry = entry_of(kiln, "a.frag")
    assert (entry["kind"], entry["reason"]) == ("webgl", "it has the function main")
    assert {each["name"]: (each["value"], each["why"]) for each in entry["given"]} == {
        "uTime": ("@time", "by its name"), "gain": ("2", "from its comment"),
        "other": ("0", "nothing gives it a value"), "photoSize": ("the size of photo", "by its name"),
        "vNormalizedPlace": ("0 to 1 from the bottom left", "by its name"), "vDepth": ("0", "no vertex shader runs")}
    assert "The host is pixi because --dialect says so." in kiln.run("check", "a.frag", "--dialect", "pixi").stdout


@pytest.mark.parametrize("head, body, taken, other", [
    ("uniform float time; uniform vec2 mouse, resolution;", "vec4(mouse, time, 1)", "webgl", "sandbox"),
    ("uniform float time; uniform vec2 mouse, resolution;", "vec4(time)", "webgl", None),
    ("uniform sampler2D backbuffer;", "texture2D(backbuffer, vec2(0))", "sandbox", "twigl"),
    ("varying vec2 vTexCoord; uniform sampler2D photo;", "texture2D(photo, vTexCoord * (1.0 - vTexCoord))", "webgl",
     "p5"),
    ("varying vec2 vTexCoord; uniform sampler2D photo;", "texture2D(photo, vec2(0, 1. - vTexCoord.y))", "p5", "webgl"),
    ("varying vec2 vTexCoord; uniform sampler2D tex0;", "texture2D(tex0, vTexCoord)", "p5filter", "webgl"),
    ("varying vec2 vTextureCoord; uniform sampler2D uSampler;", "texture2D(uSampler, vTextureCoord)", "pixi", "webgl"),
    ("varying vec2 vTextureCoord; uniform vec4 inputSize;", "inputSize", "pixi", None),
])
def test_one_note_names_the_other_host_that_fits(kiln, head, body, taken, other):
    kiln.write("a.frag", f"{head} void main() {{ gl_FragColor = {body}; }}")
    notes = [line for line in kiln.run("check", "a.frag").stderr.splitlines() if "--dialect" in line]
    assert [note.split()[-1] for note in notes] == ([other] if other else [])
    assert entry_of(kiln, "a.frag")["kind"] == taken
    assert "--dialect" not in kiln.run("check", "a.frag", "--dialect", taken).stderr


def test_metal_and_glsl_follow_the_same_names(kiln):
    kiln.write("a.frag", "uniform float u_currentTime; uniform vec2 viewportSize;\n"
                         "void main() { gl_FragColor = vec4(u_currentTime, viewportSize / 20.0, 1); }")
    kiln.write("a.metal", "[[stitchable]] half4 f(float2 at, float u_currentTime, float2 viewportSize) {\n"
                          "return half4(u_currentTime, half2(viewportSize / 20), 1); }")
    for name in "a.frag", "a.metal":
        assert near(kiln.picture(name, "--time", 0.2), (51, 204, 102, 255))


def test_a_vertex_shader_beside_it_shows_a_p5_sketch(kiln):
    save_blocks(kiln)
    kiln.write("a.vert", "attribute vec3 aPosition; attribute vec2 aTexCoord;")
    kiln.write("a.frag", "varying vec2 vTexCoord; uniform sampler2D tex0;\n"
                         "void main() { gl_FragColor = texture2D(tex0, vTexCoord); }")
    assert near(kiln.picture("a.frag", "--input", "tex0=blocks.png", size="64x32")[..., :3], BLOCKS[::-1])


def test_glsl_sandbox(kiln):
    kiln.write("a.frag", "varying vec2 surfacePosition; uniform vec2 mouse, surfaceSize;\n"
                         "void main() { gl_FragColor = vec4(surfacePosition / surfaceSize + 0.5, mouse.x, 1); }")
    assert near(kiln.picture("a.frag", "--mouse", "4,4")[0, 0], (255 / 32, 255 * 15 / 16, 255 / 4, 255))


def test_the_back_buffer_has_8_bits_on_glsl_sandbox_and_floats_on_twigl(kiln):
    source = ("uniform sampler2D backbuffer;\n"
              "void main() { gl_FragColor = texture2D(backbuffer, vec2(0.5)) + vec4(0.4 / 255.0, 0.04, 0, 1); }")
    kiln.write("a.frag", source)
    assert near(kiln.picture("a.frag", "--time", 0.9, "--fps", 10), (0, 100, 0, 255))
    assert near(kiln.picture("a.frag", "--time", 0.9, "--fps", 10, "--dialect", "twigl"), (4, 102, 0, 255))
    kiln.write("a.frag", "// @feedback backbuffer\n" + source)
    assert near(kiln.picture("a.frag", "--time", 0.9, "--fps", 10), (4, 102, 0, 255))


@pytest.mark.parametrize("source", [
    "uniform vec2 resolution; uniform float time, frame; uniform sampler2D backbuffer; out vec4 c; void main() {"
    "c = vec4(gl_FragCoord.x / resolution.x, time + frame / 10., texture(backbuffer, vec2(0)).b + .2, 0); }",
    "uniform vec2 r; uniform float t, f; uniform sampler2D b; void main() {"
    "gl_FragColor = vec4(gl_FragCoord.x / r.x, t + f / 10., texture2D(b, vec2(0)).b + .2, 0); }",
    "void main() { o = vec4(gl_FragCoord.x / r.x, t + f / 10., texture(b, vec2(0)).b + .2, 0); }",
    "gl_FragColor = vec4(FC.x / r.x, t + f / 10., texture2D(b, m).b + .2, 0);",
    "vec2 s = vec2(t, f) * rotate2D(PI); o.rgb += vec3(FC.x / r.x, -s.x - s.y / 10., texture(b, m).b + .2); // end",
    "o1 = texture(b1, m) + .3; o0 = vec4(FC.x / r.x, t + f / 10., texture(b1, m).b + texture(b0, m).a, 0);",
], ids=["classic", "geek", "geeker", "geekest", "geekest-300", "geekest-mrt"])
def test_each_mode_of_twigl(kiln, source):
    assert near(kiln.picture(kiln.write("a.glsl", source), "--time", 0.2, "--fps", 10)[0, 7], (119.5, 127.5, 153, 255))


def test_twigls_functions(kiln):
    kiln.write("a.glsl", "o.rgb = rotate3D(PI2 / 3., vec3(1)) * hsv(1. / 12., 1., .8) + FC.x * 0.;")
    assert near(kiln.picture("a.glsl"), (0, 204, 102, 255))
    # Simplex noise is zero at the corners of its lattice, and smooth and bounded between them.
    kiln.write("a.glsl", "vec2 p = (FC.xy - .5) / 40.; o.rgb = .5 + .45 * vec3(snoise2D(p),"
                         "snoise3D(vec3(p * .7, .1)), snoise4D(p.xyxy * vec4(.3, .4, .5, .6)));")
    noise = kiln.picture("a.glsl", size="128x128")[..., :3]
    assert near(noise[-1, 0, ::2], 127.5) and (noise.std((0, 1)) > 20).all() and 0 < noise.min() < noise.max() < 255
    assert max(np.abs(np.diff(noise, axis=axis)).max() for axis in (0, 1)) < 25


def test_bonzomatic_gives_only_what_is_read(kiln):
    Image.new("RGB", (2, 2), (188, 188, 188)).save(kiln.folder / "grey.png")
    kiln.write("a.glsl", BONZOMATIC + """void main() { out_color = vec4(out_texcoord.x * v2Resolution.y / 8.,
        fGlobalTime + fFrameTime, texture(texNoise, vec2(7)).r, 0); }""")
    entry = entry_of(kiln, "a.glsl")
    assert ([each["name"] for each in entry["inputs"]], entry["buffers"], len(entry["parameters"])) == (
        ["texNoise"], [], 3)
    picture = kiln.picture("a.glsl", "--time", 0.3, "--fps", 10, "--input", "texNoise=grey.png")
    assert near(picture[0, 7], (119.5, 102, 128, 255))


def test_bonzomatic_takes_what_desktop_drivers_take(kiln):
    for name, level in ("a", 0), ("b", 255):
        Image.new("L", (2, 2), level).save(kiln.folder / f"{name}.png")
    kiln.write("a.glsl", BONZOMATIC + """uniform sampler2D a, b; const uniform float fifth = .2;
        const float T = fGlobalTime;; const float twice(float x) { return 2f * x; };
        void main() { out_color.ry = vec2(twice(T), fifth * v2Resolution.length);
                      out_color.b = texture(T > 1 ? a : b, vec2(0)).r; }""")
    assert near(kiln.picture("a.glsl", "--time", 0.1, "--input=a=a.png", "--input=b=b.png"), (51, 102, 255, 255))


def test_bonzomatics_previous_frame(kiln):
    kiln.write("a.glsl", BONZOMATIC + "void main() { out_color = vec4(0.2, 0, 0, 0) +"
                                      "texture(texPreviousFrame, out_texcoord + 1.).rabg * vec4(1, 0.4, 1, 1); }")
    assert near(kiln.picture("a.glsl", "--time", 0.2, "--fps", 10), (153, 102, 0, 255))


def test_bonzomatics_spectra(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.25*sin(2*PI*44100*100/2048*t):s=44100:d=3", "tone.wav")
    kiln.write("a.glsl", BONZOMATIC + """float at(sampler1D row) { return texelFetch(row, int(gl_FragCoord.x), 0).r; }
        void main() { out_color = vec4(texture(texFFT, gl_FragCoord.x / float(textureSize(texFFT, 0))).r,
                                       at(texFFTSmoothed), at(texFFTIntegrated) / 100., 1); }""")
    row = kiln.picture("a.glsl", "--audio", "tone.wav", "--time", 2, size="128x1")[0, :, :3]
    # The sum has 120 frames, less 1.5 for its smoothing and about 0.9 while the window fills.
    assert near(row[100], (127.5, 127.5, 0.5 * 117.6 * 2.55)) and near(row[:90], 0)


def test_bonzomatics_compute_images(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.glsl", BONZOMATIC + """void main() {
        ivec2 here = ivec2(gl_FragCoord.xy);
        imageAtomicAdd(computeTex[0], ivec2(2, 1), 1);
        imageAtomicMax(computeTex[1], ivec2(here.x, 0), here.y * 10);
        imageStore(computeTex[2], here, imageLoad(computeTexBack[2], here - ivec2(1, 0)) + 7);
        imageAtomicAdd(computeTex[0], here + ivec2(15, 0), 100);
        for (int i = 0; i < 3; ++i) out_color[i] = float(imageLoad(computeTexBack[i], here).x) / 255.; }""")
    truth = np.zeros((7, 15, 3))
    truth[1, 2, 0], truth[0, :, 1], truth[..., 2] = 15 * 7, 60, np.minimum(np.arange(1, 16), 3) * 7
    assert near(kiln.picture("a.glsl", "--time", 0.3, "--fps", 10, "--samples", 4, size="15x7")[::-1, :, :3], truth)


def test_ghostty(kiln):
    save_blocks(kiln)
    kiln.write("a.glsl", image("color = texture(iChannel0, at / iResolution.xy + vec2(1, 0));"
                               "if (iCurrentCursorStyle == CURSORSTYLE_BLOCK) color.r = iTime - iTimeCursorChange;"
                               "color.b = iPreviousCursor.x / 255.;"))
    picture = kiln.picture("a.glsl", "--input", "iChannel0=blocks.png", "--time", 3.2, "--set",
                           "iPreviousCursor=9,0,0,0")
    assert near(picture[0, 0], (51, 255, 9, 255)) and near(picture[-1, 0], (51, 102, 9, 255))


def test_the_directives_of_the_vs_code_extension(kiln):
    save_blocks(kiln)
    kiln.write("passes/sum.glsl", '#iChannel0 "self"\n#iKeyboard\nvoid main() {'
                                  "gl_FragColor = texture2D(iChannel0, vec2(3)) + (isKeyDown(Key_A) ? 1. : .1); }")
    kiln.write("a.glsl", image(
        "color = vec4(texture(iChannel7, vec2(1.49, 0.9)).g * gain, texture(iChannel1, at).r, tint.b, 1);",
        '#iChannel7 "file://blocks.png" // a comment\n#iChannel7::WrapMode "Mirror"\n#iChannel7::MagFilter "Nearest"\n'
        '#iChannel1 "file://passes/sum.glsl"\n#iUniform float gain = 0.2 in { 0.0, 2.0 } step 0.1\n'
        "#iUniform color3 tint = color3(0, 0, 0.6)"))
    assert near(kiln.picture("a.glsl", "--time", 0.3, "--fps", 10), (51, 102, 153, 255))
    gain, tint = entry_of(kiln, "a.glsl")["parameters"]
    assert (gain["min"], gain["max"], tint["color"]) == (0, 2, True)
    kiln.write("a.glsl", image("color = texture(iChannel0, at);", '#iChannel0 "https://example.invalid/a.png"'))
    assert "never uses the network" in kiln.run("check", "a.glsl").stderr


def test_cubes_in_vs_code_and_isf(kiln):
    faces = [f"sky-{sign}{axis}.png" for axis in "xyz" for sign in ("pos", "neg")]
    for number, face in enumerate(faces):
        Image.new("RGB", (2, 2), (number * 10, 0, 0)).save(kiln.folder / face)
    kiln.write("a.glsl", image("color = texture(iChannel0, vec3(0, -1, 0));",
                               '#iChannel0 "file://sky-{}.png"\n#iChannel0::Type "CubeMap"'))
    code = "void main() { gl_FragColor = textureCube(sky, vec3(0, -1, 0)); }"
    kiln.write("a.fs", f'/*{json.dumps({"IMPORTED": {"sky": {"TYPE": "cube", "PATH": faces}}})}*/ {code}')
    kiln.write("b.fs", '/*{"INPUTS": [{"NAME": "sky", "TYPE": "cube"}]}*/' + code)
    for arguments in ["a.glsl"], ["a.fs"], ["b.fs", "--input", f"sky={faces[0]}"]:
        assert near(kiln.picture(*arguments), (30, 0, 0, 255))


def test_isf_defaults_and_untidy_headers(kiln):
    kiln.write("a.fs", """/*{\u00a0"INPUTS": [ // "quoted"
        {"NAME": "level", "TYPE": "float", "MIN": 0.2, "MAX": 0.6, "LABEL": "a // b,]"}, {"NAME": "on", "TYPE": "bool"},
        {"NAME": "wave", "TYPE": "audio", "MAX": 20,},
    ],}*/ void main() { gl_FragColor = vec4(on ? level : 0.0, DATE.y / 5.0, IMG_SIZE(wave).x / 255.0, 1); }""")
    assert near(kiln.picture("a.fs"), (102, 51, 20, 255))
    assert entry_of(kiln, "a.fs")["parameters"][0]["description"] == "a // b,]"


@pytest.mark.parametrize("text, words", [('{"kiln": 1, "nodes": [],}', "1:24: error: JSON does not allow a comma"),
                                         ('{"kiln": 1 // one\n}', "1:12: error: JSON does not allow comments")])
def test_a_scene_names_what_json_lacks(kiln, text, words):
    assert words in kiln.fails("check", kiln.write("a.kiln", text).name)


def test_a_channels_time_is_the_place_in_its_video(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "color=s=16x16:r=10:d=2", "clip.mp4")
    kiln.write("a.glsl", image("color = vec4(iChannelTime[1], iChannelTime[0] / 11., 0, 1);", "// @channel 1 clip.mp4"))
    assert near(kiln.picture("a.glsl", "--time", 4.4), (102, 102, 0, 255))


def test_shadertoy_code_with_its_declarations_and_a_main(kiln):
    save_blocks(kiln)
    kiln.write("a.glsl", image("color = vec4(iChannelResolution[1].xy, iMouse.z, 255) / 255.;",
                               "uniform vec3 iChannelResolution[4]; uniform vec4 iMouse; uniform sampler2D iChannel1;")
               + "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }")
    assert near(kiln.picture("a.glsl", "--input", "iChannel1=blocks.png", "--mouse", "5,5"), (64, 32, 5, 255))


def test_glslviewers_buffers_repeat_and_take_their_size_from_a_comment(kiln, browser):
    kiln.write("a.frag", """uniform sampler2D u_buffer0; // 5x3 cells
        void main() {
        #ifdef BUFFER_0
            gl_FragColor = gl_FragCoord / 255.;
        #else
            gl_FragColor = vec4(texture2D(u_buffer0, vec2(1.3)).x * 10., vec2(textureSize(u_buffer0, 0)) / 255., 1);
        #endif
        }""")
    assert near(kiln.picture("a.frag"), (15, 5, 3, 255))
    open_translation(browser, kiln, "a.frag")
    assert near(browser.canvas("figure"), (15, 5, 3))


PYRAMID = """uniform sampler2D u_pyramid0;
    void main() {
    #if defined(PYRAMID_0)
        gl_FragColor = gl_FragCoord.x < 2. ? vec4(1, 0, 0, 1) : gl_FragCoord.x > 30. ? vec4(0, 0, 1, 1) : vec4(0);
    OWN
    #else
        gl_FragColor = texelFetch(u_pyramid0, ivec2(gl_FragCoord.xy), 0);
    #endif
    }"""


def test_glslviewers_pyramid_fills_gaps_or_runs_the_files_own_algorithm(kiln):
    row = kiln.picture(kiln.write("a.frag", PYRAMID.replace("OWN", "")), size="32x32")[16]
    assert row[0, 0] > 240 and row[-1, 2] > 240 and near(row[:, 0] + row[:, 2], 255) and 64 < row[16, 0] < 192
    assert (np.diff(row[2:-2, 0]) <= 0).all() and (row[:, 3] == 255).all()
    # 32 pixels make four levels, and so four steps down and four up.
    kiln.write("a.frag", "uniform sampler2D u_pyramidTex0, u_pyramidTex1; uniform bool u_pyramidUpscaling;\n"
               + PYRAMID.replace("OWN", """#elif defined(PYRAMID_ALGORITHM)
        gl_FragColor = u_pyramidUpscaling ? texture2D(u_pyramidTex1, vec2(.5)) + vec4(0, .1, 0, 1)
                                          : texture2D(u_pyramidTex0, vec2(.5)) + vec4(.05, 0, 0, 0);"""))
    assert near(kiln.picture("a.frag", size="32x32"), (51, 102, 0, 255))
