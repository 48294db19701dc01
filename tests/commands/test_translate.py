"""Translations, rendered again and compared with their originals."""
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from samples import EPISODE, SHOW_TRAIL, STARTERS, TRAIL, decibels, share_that_differs, starter

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
EPISODES = [EXAMPLES / name / f"{name}.metal" for name in ("marbled-tide", "melting-wax")]
AT = ("--time", 1.5, "--samples", 1)


def picture(kiln, source, *options):
    return kiln.picture(source, *AT, *options, size="64x36")


@pytest.mark.parametrize("source", EPISODES, ids=lambda path: path.stem)
def test_an_episode_survives_both_round_trips(kiln, source):
    original = picture(kiln, source)
    kiln.run("translate", source, "--to", "metal", "-o", "a.metal")
    standalone = (kiln.folder / "a.metal").read_text()
    assert source.read_text() in standalone and "kernel void rk_sound" in standalone and "rk_vertex" in standalone
    assert share_that_differs(original, picture(kiln, "a.metal", "--entry", "rk_fragment"), 1) == 0

    kiln.run("translate", source, "--to", "shadertoy", "-o", "a.glsl")
    assert share_that_differs(original, picture(kiln, "a.glsl"), 1) < 0.001
    pasted = (kiln.folder / "a.glsl").read_text()
    assert "#version" not in pasted and "uniform " not in pasted
    assert any(line in pasted for line in source.read_text().splitlines()[20:] if line.startswith("// "))


def test_the_standalone_file_takes_in_includes_and_definitions(kiln):
    kiln.write("art/tone.h", "#pragma once\nfloat tone() { return LEVEL; }")
    kiln.write("art/a.metal", '#include "tone.h"\n' + EPISODE.replace("(p.level,", "(tone(),"))
    kiln.run("translate", "art/a.metal", "-D", "LEVEL=0.6", "--to", "metal", "-o", "a.metal")
    assert (picture(kiln, "a.metal", "--entry", "rk_fragment")[..., 0] == 153).all()


def test_the_shadertoy_sound_is_the_same_note(kiln):
    kiln.run("translate", kiln.write("a.metal", EPISODE), "--to", "shadertoy", "--set", "pitch=200", "-o", "b.glsl")
    kiln.write("both.glsl", "void mainImage(out vec4 c, vec2 at) {}\n" + (kiln.folder / "b.sound.glsl").read_text())
    kiln.run("render", "both.glsl", "--duration", 0.1, "-o", "b.wav")
    wave = 0.1 * np.sin(2 * np.pi * 200 * np.arange(4410) / 44100)
    assert decibels(np.column_stack([wave, wave]), kiln.samples("b.wav")) > 60


@pytest.mark.parametrize("kind", STARTERS)
def test_every_dialect_becomes_shadertoy_and_metal(kiln, kind):
    source = starter(kiln, kind)
    y, x = np.indices((36, 64))
    Image.fromarray(np.dstack([x * 4, y * 7, x * y / 9]).astype(np.uint8)).save(kiln.folder / "ramp.png")
    names = {"swiftui": ["layer"], "kernel": ["source"], "isf": ["inputImage"], "transition": ["from", "to"]}
    inputs = [word for name in names.get(kind, []) for word in ("--input", f"{name}=ramp.png")]
    original = picture(kiln, source, *inputs)
    levels, share = (8, 0.03) if kind == "scene" else (2, 0.002)
    kiln.run("translate", source, *inputs, "--to", "shadertoy", "-o", "out.glsl")
    assert share_that_differs(original, picture(kiln, "out.glsl"), levels) < share
    if kind == "glslviewer":
        assert "has 2 passes" in kiln.fails("translate", source, "--to", "metal", "-o", "out.metal")
        return
    kiln.run("translate", source, *inputs, "--to", "metal", "-o", "out.metal")
    copy = picture(kiln, "out.metal", "--entry", "rk_fragment", *inputs)
    assert share_that_differs(original, copy, levels) < share


def test_translucent_swiftui_colours_survive_in_metal(kiln):
    Image.new("RGBA", (64, 36), (200, 100, 40, 128)).save(kiln.folder / "glass.png")
    kiln.write("a.metal", """#include <SwiftUI/SwiftUI_Metal.h>
        [[stitchable]] half4 f(float2 at, SwiftUI::Layer layer) {
            return at.x < 32 ? half4(0.25, 0.1, 0, 0.5) : layer.sample(at);
        }""")
    kiln.run("translate", "a.metal", "--to", "metal", "-o", "b.metal")
    for name in "a.metal", "b.metal":
        seen = picture(kiln, name, "--input", "layer=glass.png")[18, [16, 48]]
        assert np.abs(seen - [(128, 51, 0, 128), (200, 100, 40, 128)]).max() <= 1


def test_arrays_survive_in_both_directions(kiln):
    kiln.write("a.glsl", """const float steps[3] = float[](0.2, 0.4, 0.6);
        float[3] doubled(float list[3], float by) { list[1] *= by; return list; }
        void mainImage(out vec4 c, vec2 at) {
            float own[3] = doubled(steps, 2.0), copy[3] = own;
            c = vec4(copy[int(at.x) % 3], steps[int(at.y) % 3], vec2[](at, vec2(0.2, 1))[1]);
        }""")
    kiln.run("translate", "a.glsl", "--to", "metal", "-o", "a.metal")
    assert kiln.picture("a.metal", size="3x1")[0, :, :3].tolist() == [[51, 51, 51], [204, 51, 51], [153, 51, 51]]

    kiln.write("b.metal", """constant int table[2][2][2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
            int n = int(uv.x * 8), grid[2][3] = {};
            grid[n & 1][2] = table[n >> 2][n >> 1 & 1][n & 1];
            return float4(grid[0][2], grid[1][2], 0, 255) / 255;
        }""")
    kiln.run("translate", "b.metal", "--to", "shadertoy", "-o", "b.glsl")
    for name in "b.metal", "b.glsl":
        red_and_green = kiln.picture(name, size="8x1")[0, :, :2].T
        assert red_and_green.tolist() == [[1, 0, 3, 0, 5, 0, 7, 0], [0, 2, 0, 4, 0, 6, 0, 8]]


def test_buffers_become_tabs(kiln):
    kiln.write("trail.glsl", TRAIL)
    kiln.run("translate", kiln.write("a.glsl", SHOW_TRAIL), "--to", "shadertoy", "-o", "b.glsl")
    assert share_that_differs(picture(kiln, "a.glsl"), picture(kiln, "b.glsl"), 0) == 0
    assert "b.buffer-a.glsl" in (kiln.folder / "b.glsl").read_text()


def test_spirv_is_valid(kiln):
    kiln.run("translate", kiln.write("a.metal", EPISODE), "--to", "spirv", "-o", "a.spv")
    for name in "a.spv", "a.sound.spv":
        subprocess.run(["spirv-val", "--target-env", "vulkan1.1", kiln.folder / name], check=True)
        assert "OpEntryPoint Fragment" in subprocess.check_output(["spirv-dis", kiln.folder / name], text=True)


def test_bad_requests_are_refused(kiln):
    kiln.write("a.metal", EPISODE)
    kiln.write("big.kiln", '{"kiln": 1, "nodes": [' + ",".join(['{"shape": "sphere"}'] * 257) + "]}")
    assert "would replace its source" in kiln.fails("translate", "a.metal", "--to", "metal", "-o", "./a.metal")
    assert "reads no picture" in kiln.fails("translate", "a.metal", "--to", "html", "--scroll", "a.png", "-o", "a.html")
    assert "--to html" in kiln.fails("translate", "a.metal", "--to", "metal", "--scroll", "a.png", "-o", "b", status=2)
    assert "can hold 256" in kiln.fails("translate", "big.kiln", "--to", "shadertoy", "-o", "a.glsl")


def test_the_standalone_file_takes_in_the_very_files_that_were_used(kiln):
    kiln.write("lib/red.h", "float red() { return 0.2; }")
    kiln.write("art/one/tone.h", '#include "../two/tone.h"\nfloat green() { return 2 * half_green(); }')
    kiln.write("art/two/tone.h", "#pragma once\nfloat half_green() { return 0.2; }\nfloat blue();")
    kiln.write("art/utility.metal", "float blue() { return 0.6; }")
    shade = "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{ return float4({}, blue(), 1); }}"
    kiln.write("art/stage-1-blue.metal", '#include "two/tone.h"\n' + shade.format("0, 0"))
    kiln.write("art/a.metal", '#include <metal_stdlib>\n#include <red.h>\n#include "one/tone.h"\n'
                              '#include "two/tone.h"\n' + shade.format("red(), green()"))
    kiln.run("translate", "art/a.metal", "-I", "lib", "--to", "metal", "-o", "a.metal")
    assert (picture(kiln, "a.metal", "--entry", "rk_fragment") == (51, 102, 153, 255)).all()
