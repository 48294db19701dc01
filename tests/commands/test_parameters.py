"""What parameters start as, and what Kiln says of them."""
import json

import pytest

SWITCHED = {
    "a.metal": "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {\n"
               "    return float4(p.lit ? 1.0 : 0.2, 0, 0, 1); }",
    "a.glsl": "void mainImage(out vec4 color, vec2 place) { color = vec4(lit ? 1.0 : 0.2); }",
}


def parameters(kiln, source):
    [entry] = json.loads(kiln.run("check", "--json", source).stdout)["entries"]
    return {each["name"]: each for each in entry["parameters"]}


@pytest.mark.parametrize("name", SWITCHED)
def test_true_or_false_declares_a_switch(kiln, name):
    kiln.write(name, "// @param lit false\n" + SWITCHED[name])
    assert parameters(kiln, name)["lit"]["type"] == "bool"
    assert [kiln.picture(name, *more)[0, 0, 0] for more in ([], ["--set", "lit=true"])] == [51, 255]
    for language, ending, entry in ("metal", "b.metal", "rk_fragment"), ("shadertoy", "b.glsl", "mainImage"):
        kiln.run("translate", name, "--to", language, "-o", ending)
        assert kiln.picture(ending, "--entry", entry)[0, 0, 0] == 51


def test_check_shows_colours_as_written_and_doubts_a_decimal_comma(kiln):
    kiln.write("a.metal", "// @param lit true\n// @param ink #e0602a\n// @param size 0,5 0 2\n" + SWITCHED["a.metal"])
    done = kiln.run("check", "a.metal")
    assert "#e0602a" in done.stdout and "'size', a float2, is outside its range" in done.stderr


def test_uniforms_left_at_zero_are_named(kiln):
    kiln.write("a.frag", "// @param c 1\nuniform float a, b, c, time, d;\n"
                         "void main() { gl_FragColor = vec4(a, b, c, time + d); }")
    assert kiln.run("render", "a.frag", "--size", "2x2", "--set", "b=0", "-o", "a.png").stderr.endswith(": a, d\n")


@pytest.mark.parametrize("use, expected", [("length(place) / speed", 300), ("time * speed + place.x", 1)])
def test_a_speed_is_in_points_where_it_divides_a_length(kiln, use, expected):
    kiln.write("a.metal", "#include <metal_stdlib>\nusing namespace metal;\n"
                          f"[[stitchable]] half4 f(float2 place, float time, float speed) {{ return sin({use}); }}")
    assert parameters(kiln, "a.metal")["speed"]["default"] == expected
