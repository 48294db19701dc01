"""`kiln profile`, against costs and counts that are worked out by hand from its stated model."""
import json

import numpy as np
import pytest
from exr import read_channels

SHADER = """float wave(float x) {
    return sin(x);
}
void mainImage(out vec4 color, in vec2 coord) {
    float sum = 0.0;
    for (float i = 1.0; i < coord.x; i++) {
        sum += wave(i);
    }
    color = vec4(sum / 2.0);
}
"""


def test_costs_and_iterations_are_counted(kiln_on_each_device):
    kiln = kiln_on_each_device
    done = kiln.run("profile", kiln.write("a.glsl", SHADER), "--size", "9x3", "--json", "-o", "heat.exr")
    profile = json.loads(done.stdout)
    # Pixel x iterates x times, 4 on average. A test and its branch cost 3, and run once more than the body.
    costs = {2: 4 * 12, 6: 5 * 3 + 4, 7: 4, 9: 6}
    total = sum(costs.values())
    assert {each["line"]: each["share"] for each in profile["lines"]} == pytest.approx(
        {line: cost / total for line, cost in costs.items()})
    assert profile["lines"][0]["line"] == 2 and profile["costPerPixel"] == pytest.approx(total)
    wave, main = profile["functions"]
    assert (wave["name"], wave["callsPerPixel"], main["shareWithCallees"]) == ("wave", 4, 1)
    assert main["share"] == pytest.approx(1 - 48 / total)
    loop, = profile["loops"]
    assert (loop["line"], loop["meanIterations"], loop["mostIterations"]) == (6, 4, 8)
    assert np.array_equal(read_channels(kiln.folder / "heat.exr")["R"], np.tile(np.arange(9) * 17 + 9, (3, 1)))


def test_a_large_picture_is_sampled_fairly(kiln):
    file = kiln.write("a.glsl", SHADER.replace("i < coord.x", "i < coord.x / 100.0 + coord.y / 100.0"))
    loop, = json.loads(kiln.run("profile", file, "--size", "1000x800", "--json").stdout)["loops"]
    assert loop["meanIterations"] == pytest.approx(8.5, rel=0.01)


def test_metals_library_is_charged_to_the_line_that_calls_it(kiln):
    file = kiln.write("a.metal", "// @buffer cells 64\n// @pass fill\n"
                      "kernel void fill(device float* cells, uint id [[thread_position_in_grid]]) {\n"
                      "cells[id] = cospi(float(id));\n}\n"
                      "float4 shade(float2 uv, constant Uniforms& u, constant Params& p, device const float* cells) {\n"
                      "float a = median3(uv.x, uv.y, 0.5);\nfloat b = median3(uv.y, uv.x, 0.5);\n"
                      "return float4(a, b, cells[3], 1);\n}\n")
    profile = json.loads(kiln.run("profile", file, "--size", "8x8", "--json").stdout)
    shares = {each["line"]: each["share"] for each in profile["lines"]}
    assert set(shares) == {4, 7, 8, 9} and shares[7] == shares[8] and sum(shares.values()) == pytest.approx(1)
    assert {each["name"] for each in profile["functions"]} == {"fill", "shade"}
    text = kiln.run("profile", file, "--size", "8x8", "--pass", "fill").stdout
    assert "A thread costs" in text and "cospi" in text and "median3" not in text
    assert "did you mean 'fill'" in kiln.fails("profile", file, "--pass", "fil", status=2)
