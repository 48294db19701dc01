"""`kiln debug`: traces, pictures of values and undefined results, against what is known of each shader by hand."""
import json
import math
import os
import re
import subprocess

import numpy as np
import pytest
from exr import read_channels
from random_programs import COMMON, INTEGERS, VECTORS, Generator

SEEDS = range(int(os.environ.get("KILN_DIFFERENTIAL_SEEDS", "2")))
SHADE = "float4 shade(float2 uv, constant Uniforms& u, constant Params& p)"

MARCH = """struct Hit { float t; vec3 normal; };
float map(vec2 p) {
    return length(p) - 2.0;
}
void mainImage(out vec4 color, in vec2 coord) {
    float d = map(coord - 4.0);
    float w[3];
    Hit hit;
    hit.normal.xy = coord;
    for (int i = 0; i < 3; i++) {
        w[i] = d *
            float(i);
        if (i == 1 && d > 0.0)
            break;
    }
    if (coord.x < 0.0) {
        d = 7.0;
    }
    color = vec4(d, w[1], hit.normal.y, 1.0);
}
"""


def trace(kiln, file, *arguments, size="8x8"):
    return json.loads(kiln.run("debug", file, "--size", size, "--json", *arguments).stdout)


def brief(steps, kinds=("assignment",)):
    return [(step["line"], step["name"], step["value"]) for step in steps if step["kind"] in kinds]


def hazards(kiln, file, *arguments, size="16x8"):
    done = subprocess.run(kiln.command("debug", file, "--size", size, "--json", *arguments), cwd=kiln.folder,
                          env=kiln.environment, capture_output=True, text=True)
    found = json.loads(done.stdout)["hazards"]
    assert done.returncode == (1 if found else 0)
    assert done.stderr.count(": warning: ") == len(found)
    return found


def toy(body, before=""):
    """The body is on line 3."""
    return f"{before}\nvoid mainImage(out vec4 o, in vec2 c) {{ o = vec4(0.0);\n{body}\n}}\n"


def test_a_trace_has_each_step_in_the_users_words(kiln_on_each_device):
    run = trace(kiln_on_each_device, kiln_on_each_device.write("a.glsl", MARCH), "--pixel", "7,0")
    d = pytest.approx(math.hypot(3.5, 3.5) - 2)
    assert brief(run["steps"]) == [
        (6, "d", [d]), (9, "hit.normal", [7.5, 7.5, 0]), (10, "i", [0]), (11, "w[0]", [0]), (10, "i", [1]),
        (11, "w[1]", [d]), (19, "color", [d, d, 7.5, 1])]
    assert brief(run["steps"], ("iteration", "branch", "jump")) == [
        (10, "loop", [1]), (13, "if", [False]), (10, "loop", [2]), (13, "if", [True]), (14, "break", []),
        (16, "if", [False])]
    inside = [(step["kind"], step["name"], step["depth"]) for step in run["steps"] if step["function"] == "map"]
    assert inside == [("enter", "map", 2), ("parameter", "p", 2), ("return", "return", 2)]
    assert run["color"] == [d, d, 7.5, 1] and not run["truncated"]


def test_metal_keeps_its_names_types_and_files(kiln):
    kiln.write("é dir/ray.h", "struct Ray { half3 vec3; float at(float t) const {\n    return vec3.x + t; } };\n")
    file = kiln.write("é dir/a.metal", "\ufeff#include \"ray.h\"\r\n" + SHADE + " {\r\n\tRay in{half3(1, 2, 3)};\r\n"
                      "\tuchar value = 250; value += 10;\r\n\tlong big = -(1l << 40);\r\n"
                      "\tfloat grid[2][2] = {{1, 2}, {3, 4}}; grid[1][int(uv.x)] = in.at(saturate(2.0));\r\n"
                      "\treturn grid[1][0] + value + big;\r\n}\r\n")
    steps = trace(kiln, file, "--pixel", "0,0")["steps"]
    assert [(step["line"], step["name"], step["type"], step["value"]) for step in steps
            if step["kind"] == "assignment"] == [
        (3, "in", "Ray", [1, 2, 3]), (4, "value", "uchar", [250]), (4, "value", "uchar", [4]),
        (5, "big", "long", [-2 ** 40]), (6, "grid", "float[2][2]", [1, 2, 3, 4]), (6, "grid[1][0]", "float", [2])]
    assert {(step["file"], step["line"]) for step in steps if step["function"] == "Ray::at"} == {
        (str(file.parent / "ray.h"), 1), (str(file.parent / "ray.h"), 2)}
    assert "*this = {vec3: (1, 2, 3)}" in kiln.run("debug", file, "--size", "8x8", "--pixel", "0,0").stdout


@pytest.mark.parametrize("seed", SEEDS)
def test_traced_values_equal_the_host_compilers(kiln, seed):
    program = COMMON + Generator(seed).function("run")
    variables = ["i0", "i1", *(f"s_{kind}" for kind in INTEGERS)]
    lanes = [f"v_{kind}.{lane}" for kind in VECTORS for lane in "xyzw"[:int(kind[-1])]]
    printing = re.sub(r"\bhash = (hash \*.*);$", r'hash = \1; printf("%d %u\\n", __LINE__, hash);', program, flags=re.M)
    printing = printing.replace("return (hash", "".join(f'printf("0 %lld\\n", (long long){name}); '
                                                        for name in variables + lanes) + "return (hash")
    vectors = "".join(f"typedef {kind[:-1]} {kind} __attribute__((ext_vector_type({kind[-1]})));" for kind in VECTORS)
    host = kiln.write("host.cpp", 'extern "C" int printf(const char*, ...); typedef unsigned char uchar; '
                      f"typedef unsigned short ushort; typedef unsigned uint; {vectors}\n#define thread\n"
                      "#define MAKE(T, ...) (T{__VA_ARGS__})\n#define CONVERT(T, v) __builtin_convertvector(v, T)\n"
                      f"#line 3\n{printing}int main() {{ run(6); }}")
    subprocess.run(["clang++-19", "-std=c++17", "-w", "-fwrapv", "-fsigned-char", "-ffp-contract=off", host, "-o",
                    kiln.folder / "host"], check=True)
    printed = [tuple(map(int, line.split())) for line in subprocess.check_output(kiln.folder / "host").splitlines()]

    file = kiln.write("random.metal", "#define MAKE(T, ...) T(__VA_ARGS__)\n#define CONVERT(T, v) T(v)\n" + program +
                      "[[stitchable]] half4 show(float2 position) { return run(position.x); }")
    steps = [step for step in trace(kiln, file, "--pixel", "6,0")["steps"]
             if step["kind"] == "assignment" and step["function"] == "run"]
    assert [(step["line"], *step["value"]) for step in steps if step["name"] == "hash"][1:] == [
        each for each in printed if each[0] > 0]
    last = {step["name"]: step["value"] for step in steps}
    traced = [number for name in variables + [f"v_{kind}" for kind in VECTORS] for number in last[name]]
    assert traced == [value for line, value in printed if line == 0]


def test_a_long_trace_keeps_both_ends(kiln):
    file = kiln.write("a.glsl", toy("o.x = float(total(200000));", "int total(int n) { int sum = 0; "
                                    "for (int i = 0; i < n; i++) sum += 1; return sum; }"))
    done = kiln.run("debug", file, "--size", "2x2", "--pixel", "0,0", "--json")
    run = json.loads(done.stdout)
    steps, gap = run["steps"], run["gap"]
    assert run["truncated"] and f"first {gap} and its last {len(steps) - gap} steps" in done.stderr
    assert steps[0]["name"] == "mainImage" and steps[-2]["value"] == [200000, 0, 0, 0]
    assert [step["value"] for step in steps if step["kind"] == "iteration"][-1] == [200000]
    assert (steps[gap]["depth"], steps[-1]["depth"]) == (2, 1)


def test_an_endless_loop_is_traced_until_it_is_stopped(kiln):
    file = kiln.write("a.glsl", toy("while (c.x > 0.0) o.x += 1.0;"))
    done = kiln.run("debug", file, "--size", "2x2", "--pixel", "0,0", "--max-steps", 50, status=1)
    assert "a.glsl:3:1: error: a loop is endless" in done.stderr and "iteration 50" in done.stdout


def test_a_line_that_is_never_reached_says_so(kiln):
    file = kiln.write("a.glsl", MARCH)
    done = kiln.run("debug", file, "--size", "8x8", "--pixel", "1,2", "--show", 17)
    assert "a.glsl:17: warning: pixel 1,2 never reached this line" in done.stderr
    assert "no pixel reached this line" in kiln.run("debug", file, "--size", "8x8", "--show", 17, "-o", "a.png").stderr
    assert "has no value to show" in kiln.fails("debug", file, "--show", 15, "-o", "b.png")
    assert "it has coord, d" in kiln.fails("debug", file, "--show", "6:e", "-o", "b.png")
    assert "there is no pixel 8,0" in kiln.fails("debug", file, "--size", "8x8", "--pixel", "8,0", status=2)
    assert "needs -o" in kiln.fails("debug", file, "--show", 6, status=2)
    assert "no shader code" in kiln.fails("debug", kiln.write("a.kiln", '{"kiln": 1, "nodes": [{"shape": "box"}]}'))


def test_the_end_of_a_function_is_not_taken_for_its_last_line(kiln):
    steps = trace(kiln, kiln.write("a.glsl", toy("if (c.x < 0.0)\no.x = 1.0;")), "--pixel", "0,0")["steps"]
    assert [(step["line"], step["name"]) for step in steps[-2:]] == [(3, "if"), (5, "return")]


def test_a_discarded_pixel_ends_its_trace(kiln):
    file = kiln.write("a.glsl", toy("leave(); o.x = sqrt(-c.x);", "void leave() { discard; }"))
    assert trace(kiln, file, "--pixel", "0,0")["steps"][-1]["name"] == "discard"
    assert hazards(kiln, file) == []


KERNEL = """// @rate 10
// @buffer cells 70x5
// @pass grow
kernel void grow(device float* cells, uint2 id [[thread_position_in_grid]]) {
    float before = cells[id.y * 70 + id.x];
    cells[id.y * 70 + id.x + 1] = before * 0 + 1 / float(id.x);
    cells[id.y * 70] += 0;
}
""" + SHADE[:-1] + """, device const float* cells) { return cells[2]; }
float2 sound(float t, constant Params& p) {
    float level = sqrt(0.5 - t);
    return level;
}
"""


def test_a_thread_and_a_sample_can_be_traced(kiln_on_each_device):
    kiln = kiln_on_each_device
    file = kiln.write("a.metal", KERNEL)
    run = trace(kiln, file, "--thread", "66,4", "--time", 0.25)
    assert brief(run["steps"], ("parameter", "assignment", "store"))[:3] == [
        (4, "id", [66, 4]), (5, "before", [pytest.approx(1 / 65)]),
        (6, f"cells at byte {(4 * 70 + 67) * 4}", [pytest.approx(1 / 66)])]
    assert (run["pass"], run["time"]) == ("grow", 0.2)
    run = trace(kiln, file, "--sound-sample", 12000)
    assert brief(run["steps"]) == [(11, "level", [0.5])] and run["time"] == 0.25


def test_hazards_are_found_in_kernels_and_sound(kiln):
    found = {(each["line"], each["kind"]): each for each in hazards(kiln, kiln.write("a.metal", KERNEL))}
    outside, infinite, silent = found[6, "index-out-of-range"], found[6, "infinity"], found[11, "nan"]
    assert (outside["share"], outside["example"], outside["operation"]) == (1 / 350, "thread 69,4", "byte 1400")
    assert infinite["share"] == infinite["spoiltShare"] == 1 / 70 and infinite["pass"] == "grow"
    assert int(silent["example"].split()[1]) > 24000 and silent["spoiltShare"] > 0


@pytest.mark.parametrize("body, before, kind, share, operation", [
    ("o.x = sqrt(c.x - 4.0);", "", "nan", 1 / 4, "sqrt(-3.5)"),
    ("o.xy = normalize(floor(c / 8.0));", "", "nan", 1 / 2, "normalize((0, 0))"),
    ("if (c.x < 1.0) o.xy = vec2(1.0, sqrt(-1.0));", "", "nan", 1 / 16, ""),
    ("o.x = 1.0 / floor(c.x);", "", "infinity", 1 / 16, "1 / 0"),
    ("o.x = pow(c.x - 8.0, 2.0);", "", "negative-pow", 1 / 2, "pow(-7.5, 2)"),
    ("o.x = smoothstep(c.x, 12.0, 1.0);", "", "reversed-smoothstep", 1 / 4, "smoothstep(12.5, 12, 1)"),
    ("o.x = clamp(1.0, c.x, 14.0);", "", "reversed-clamp", 1 / 8, "clamp(1, 14.5, 14)"),
    ("o.x = float(7 / int(c.x));", "", "division-by-zero", 1 / 16, "7 / 0"),
    ("o.x = w[int(c.x) - 2];", "float w[10] = float[](0., 0., 0., 0., 0., 0., 0., 0., 0., 1.);", "index-out-of-range",
     6 / 16, "index 10 of 10"),
    ("float x; if (c.x > 2.0) x = 1.0; o.x = x;", "", "read-before-write", 1 / 8, ""),
    ("vec3 v; v.xy = c; o.xyz = v * 2.0;", "", "read-before-write", 1, ""),
    ("for (int i = 0; i < 2; i++) { S s; if (i == 0) s.a = 1.0; o.x += s.a; }", "struct S { float a, b; };",
     "read-before-write", 1, ""),
    ("glow += 1.0;", "float glow;", "read-before-write", 1, ""),
    ("if (c.x < 5.0) o.x = fwidth(c.y);", "", "divergent-derivative", 1 / 16, ""),
])
def test_each_hazard_has_its_line_share_and_example(kiln_on_each_device, body, before, kind, share, operation):
    found, = hazards(kiln_on_each_device, kiln_on_each_device.write("a.glsl", toy(body, before)))
    assert (found["line"], found["kind"], found["share"], found["operation"]) == (3, kind, share, operation)


def test_what_is_sound_is_not_blamed(kiln):
    file = kiln.write("a.glsl", toy(
        "vec3 v; v.xy = c; float x; fill(x); float whole; modf(c.x, whole); S s; s.a = v.y; S t = s;\n"
        "float w[2]; for (int i = 0; i < 2; i++) w[i] = whole; if (c.x < 4.0) x += dFdx(c.x);\n"
        "o.xy = v.xy + x + t.a + w[int(c.y) & 1] + (c.x > 3.0 ? sqrt(c.x - 3.0) : 0.0) + smoothstep(0.0, 1.0, c.x);",
        "struct S { float a, b; }; void fill(inout float x) { x = 1.0; }"))
    assert hazards(kiln, file) == []
    assert "No undefined results" in kiln.run("debug", file, "--size", "16x8").stdout


def test_metal_has_hazards_of_its_own(kiln):
    file = kiln.write("a.metal", SHADE + " {\nhalf h = uv.x * 131040;\nfloat a = pow(uv.x - 0.25, 2.0);\n"
                      "float b;\nif (uv.y > 0.5) b = 1;\nreturn float4(h, a, b, fmod(1.0, floor(uv.x)));\n}\n")
    assert [(each["line"], each["kind"], each["share"]) for each in hazards(kiln, file)] == [
        (2, "half-overflow", 0.5), (3, "negative-pow", 0.25), (6, "nan", 1), (6, "read-before-write", 0.5)]


def test_only_the_nan_that_reaches_the_picture_is_said_to(kiln):
    file = kiln.write("a.glsl", toy("float lost = max(log(-c.x), 0.0);\nfloat kept = acos(c.x - 7.0);\n"
                                    "o = vec4(lost + kept, 0.0, 0.0, sqrt(-c.x));"))
    assert [(each["line"], each["share"], each["spoiltShare"]) for each in hazards(kiln, file)] == [
        (3, 1, 0), (4, 14 / 16, 14 / 16), (5, 1, 0)]


def test_no_nan_in_the_picture_goes_unexplained(kiln):
    found, = hazards(kiln, kiln.write("a.glsl", toy("o.x = uintBitsToFloat(0x7F7FFFFDu + uint(c.x));")))
    assert (found["line"], found["kind"], found["spoiltShare"]) == (2, "nan-from-outside", 12 / 16)
    file = kiln.write("a.metal", SHADE + " {\nfloat far = INFINITY;\nreturn min(far, uv.x) + 0.0 / 0.0;\n}")
    found, = hazards(kiln, file)
    assert (found["line"], found["kind"], found["spoiltShare"]) == (3, "nan", 1)


def test_a_clip_and_a_history_are_searched(kiln):
    file = kiln.write("a.glsl", toy("o.x = sqrt(1.0 - iTime);"))
    assert hazards(kiln, file) == []
    assert hazards(kiln, file, "--duration", 2, "--fps", 4)[0]["time"] == 1.25
    kiln.write("b.glsl", "// @channel 0 self\n" +
               toy("o = texelFetch(iChannel0, ivec2(c), 0) + log(abs(iTime - 0.5));"))
    file = kiln.write("c.glsl", "// @channel 0 b.glsl\n" + toy("o = texelFetch(iChannel0, ivec2(c), 0);"))
    found, = hazards(kiln, file, "--time", 1, "--fps", 4)
    assert (os.path.basename(found["file"]), found["kind"], found["time"]) == ("b.glsl", "infinity", 0.5)


def test_every_face_of_a_cube_is_searched(kiln):
    kiln.write("b.glsl", "void mainCubemap(out vec4 o, in vec2 c, in vec3 from, in vec3 ray) {\n"
                         "o = vec4(sqrt(ray.z + 0.9));\n}\n")
    file = kiln.write("a.glsl", "// @channel 0 b.glsl\n" + toy("o = texture(iChannel0, vec3(c, 1.0));"))
    found, = hazards(kiln, file)
    assert found["example"].endswith("of face 5")
    steps = trace(kiln, file, "--pass", found["pass"], "--pixel", found["example"].split()[1], "--face", 5)["steps"]
    assert steps[-2]["value"] == ["NaN"] * 4


def test_a_transition_is_searched_along_its_progress(kiln):
    file = kiln.write("a.glsl", "vec4 transition(vec2 uv) {\nreturn vec4(pow(progress - 0.5, 2.0));\n}\n")
    message = kiln.run("debug", file, "--size", "4x4", status=1).stderr
    assert "a.glsl:2: warning: pow of a negative" in message
    assert "with --progress 0.1: pow(-0.4, 2)" in message and hazards(kiln, file, "--progress", 0.6) == []


@pytest.mark.parametrize("output, more", [("a.png", ["--time", 1.5, "--samples", 4]),
                                          ("a.mp4", ["--duration", 3, "--fps", 2])])
def test_a_render_warns_once_of_nan(kiln_on_each_device, output, more):
    kiln = kiln_on_each_device
    file = kiln.write("a.glsl", toy("o = vec4(c.x < 1.0 ? sqrt(1.0 - iTime) : 0.0, 0.0, 0.0, sqrt(-c.x));"))
    message = kiln.run("render", file, "--size", "16x16", "-o", output, *more).stderr
    assert message.count("NaN") == 1 and "--time 1.5 " in message
    assert kiln.run("render", file, "--size", "16x16", "-o", "b.png").stderr == ""


def test_a_value_is_pictured(kiln_on_each_device):
    kiln = kiln_on_each_device
    file = kiln.write("a.glsl", MARCH)

    def values(*choice):
        kiln.run("debug", file, "--size", "8x6", "--show", *choice, "-o", "a.exr")
        return read_channels(kiln.folder / "a.exr")

    y, x = np.mgrid[5.5:0:-1, 0.5:8]
    distance = np.hypot(x - 4, y - 4) - 2
    assert np.allclose(values(6)["R"], distance, atol=1e-6)
    assert np.array_equal(values("6:coord.y")["R"], y) and np.array_equal(values("9:hit.normal")["G"], y)
    assert np.allclose(values(11)["R"], np.where(distance > 0, 1, 2) * distance, atol=1e-6)
    assert np.array_equal(values(11, "--iteration", 3)["A"], distance <= 0)


def test_a_signed_distance_has_contours_and_a_legend(kiln):
    file = kiln.write("a.glsl", toy("float d = (c.x - 100.0) / 100.0;\no.x = d;"))
    note = kiln.run("debug", file, "--size", "400x200", "--show", "3:d", "-o", "a.png").stderr
    assert "d at line 3: -0.995 to 2.995, with a contour line every 0.2" in note
    picture = kiln.read_picture("a.png")[..., :3]
    row = picture[0]
    assert (row[:99, 2] > row[:99, 0]).all() and (row[100:, 0] > row[100:, 2]).all() and (row[99] == 255).all()
    assert [x for x in range(100, 399) if row[x, 0] < 0.7 * row[x + 1, 0]] == list(range(119, 399, 20))
    assert (picture[:150] == row).all() and (picture[-20, :200] != row[:200]).any()
