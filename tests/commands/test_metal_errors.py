"""Bad Metal gets one message, in Metal's words, at the user's line."""
import json

import pytest

SHADE = "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {\n"


def doubling(first, levels=40):
    return f"#define A0 {first}\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(levels))


@pytest.mark.parametrize("source, place, words", [
    (SHADE + "return 1\n}", "2:9", "expected ';'"),
    (SHADE + "float3 c = uv;\nreturn 1; }", "2:8", "from 'float2' to 'float3'"),
    (SHADE + "return uv * half2(1); }", "2:11", "'float2' and 'half2'"),
    (SHADE + "return dot(uv, uint3(1)); }", "2:8", "'dot' with (float2, uint3)"),
    (SHADE + "return uv.z; }", "2:11", "no member named 'z' in 'float2'"),
    (SHADE + "return p.speed; }", "2:10", "no member named 'speed' in 'Params'"),
    (SHADE + "u.mouse.x = 1;\nreturn 1; }", "2:11", "constant"),
    (SHADE + "uv.xx = 1;\nreturn 1; }", "2:7", "repeats a component"),
    (SHADE + "float a[2];\nreturn a[2]; }", "3:8", "index 2 is out of range"),
    (SHADE + "}", "1:8", "must return a 'float4'"),
    (SHADE + "float a, b;\nthread float* q = &a;\nif (uv.x > 0) q = &b;\nreturn *q; }", "4:17", "cannot resolve"),
    (SHADE + "union { int i; float f; } bits;\nreturn 1; }", "2:27", "union"),
    ("float g(float);\nfloat f(float x) { return g(x); }\nfloat g(float x) { return f(x); }\n" + SHADE +
     "return f(1); }", "3:27", "recursion"),
    ("float helper(float);\n" + SHADE + "return helper(1); }", "3:8", "'helper' is declared, but not defined"),
    ("float3 shade(float2 uv) { return 1; }", "1:8", "must be declared as"),
    ("// @param float 1 0 1\n" + SHADE + "return 1; }", "1:17", "float"),
    ('#include "missing.h"\n', "1:10", "'missing.h' file not found"),
    ('#include "bad.metal"\n#include "bad.metal"\n', "1:10", "include itself"),
])
def test_error_names_its_place(kiln, source, place, words):
    message = kiln.fails("render", kiln.write("bad.metal", source).name, "-o", "out.png")
    assert message.startswith(f"bad.metal:{place}: error: ")
    assert words in message.splitlines()[0]
    assert message.count("error:") == 1
    assert not any(noise in message for noise in ("__", "vec<", "<kiln>", "GLSL"))


def test_missing_shade_says_what_to_write(kiln):
    assert "float4 shade(" in kiln.fails("check", kiln.write("empty.metal", "float f() { return 1; }"))


@pytest.mark.parametrize("source", [
    doubling(";") + "A40",
    doubling("") + "#if A40 1\n#endif",
    "#define TWICE(x) x x\n" + "TWICE(" * 40 + ";" + ")" * 40,
    "#define PASTE(a) a##a\n#define P(a) PASTE(a)\nfloat " + "P(" * 40 + "x" + ")" * 40 + ";",
    SHADE + "return " + "(" * 5000 + "1" + ")" * 5000 + "; }",
    SHADE + "return " + "- " * 9000 + "1.0; }",
    SHADE + "return " + "uv.x + " * 100000 + "1; }",
    SHADE + "if (uv.x > 0) return 1; else " * 50000 + "return 2; }",
    SHADE + "float a[1000][1000];\nreturn 1; }",
    "float f0(float x) { return x * x; }" +
    "".join(f"float f{n + 1}(float x) {{ return f{n}(x) + f{n}(x + 1); }}" for n in range(40)) +
    SHADE + "return f40(uv.x); }",
    "template <int N, class T> struct B { B<N - 1, B<0, T>> a; B<N - 1, T*> b; };"
    "template <class T> struct B<0, T> {}; constant B<40, int> x = {};",
], ids=["macros", "condition", "arguments", "pasting", "brackets", "signs", "sum", "elses", "array", "calls", "types"])
def test_explosion_is_refused(kiln, source):
    assert "the limit of" in kiln.fails("check", kiln.write("huge.metal", source))


MIXED = """#include <metal_stdlib>
using namespace metal;
#define IMAGE texture2d<float, access::write> out, uint2 at [[thread_position_in_grid]]
kernel void shadows(depth2d<float> depth, IMAGE) { out.write(depth.read(at), at); }
kernel void hoards(IMAGE) { threadgroup float tile[9000]; out.write(tile[0], at); }
fragment float4 stores(device float* numbers) { numbers[1] = 1; return 1; }
struct Corner { float4 position [[position]]; };
[[mesh]] void meshes(mesh<Corner, void, 3, 1, topology::triangle> out) { out.set_primitive_count(1); }
fragment float4 volumes(texture3d<float> cloud) { return cloud.sample(sampler(), 0); }
fragment float4 waits() { threadgroup_barrier(mem_flags::mem_none); return 1; }
fragment float4 works() { return float4(1, 0, 1, 1); }
"""


@pytest.mark.parametrize("entry, line, words", [
    ("shadows", 4, "depth textures"), ("hoards", 5, "threadgroup memory"), ("stores", 6, "buffer"),
    ("meshes", 8, "mesh pipelines"), ("volumes", 9, "texture3d"), ("waits", 10, "only a kernel"),
])
def test_what_cannot_run_is_named(kiln, entry, line, words):
    message = kiln.fails("render", kiln.write("mixed.metal", MIXED).name, "--entry", entry, "-o", "out.png")
    assert message.startswith(f"mixed.metal:{line}:")
    assert words in message.splitlines()[0]


def test_what_cannot_run_leaves_the_rest_of_the_file(kiln):
    source = kiln.write("mixed.metal", MIXED)
    assert kiln.picture(source, "--entry", "works")[0, 0].tolist() == [255, 0, 255, 255]
    assert len(json.loads(kiln.run("check", "--json", source, status=1).stdout)["entries"]) == 7


@pytest.mark.parametrize("statement, name", [
    ("p.x = fmod(p.x, 2.0);", "fmod"), ("p.x = fast::sin(p.x);", "fast"), ("sampler s;", "sampler"),
    ("array<float, 2> a;", "array"), ("p.x = dot(p, p);", "dot"),
])
def test_missing_namespace_says_what_to_write(kiln, statement, name):
    source = f"[[stitchable]] half4 f(float2 p) {{ {statement} return 1; }}"
    assert f"'{name}'; begin the file with" in kiln.fails("check", kiln.write("a.metal", source))
    kiln.run("check", kiln.write("a.metal", "#include <metal_stdlib>\nusing namespace metal;\n" + source))
    assert "begin the file" not in kiln.fails("check", kiln.write("a.metal", source.replace(name, "unheard")))


def test_header_above_a_linked_folder_is_the_one_that_is_named(kiln):
    kiln.write("deep/art/a.metal", '#include "../red.h"\n' + SHADE + "return float4(red(), 0, 0, 1); }")
    kiln.write("deep/red.h", "float red() { return 0.2; }")
    (kiln.folder / "link").symlink_to("deep/art")
    assert kiln.picture("link/a.metal")[0, 0].tolist() == [51, 0, 0, 255]
    kiln.write("red.h", "// Another file of the same name.")
    kiln.write("deep/red.h", "float red() { return crimson; }")
    message = kiln.fails("check", "link/a.metal")
    assert "deep/red.h:1:22: error" in message and "return crimson;" in message


def test_a_warm_prelude_says_the_same_as_a_cold_one(kiln):
    kiln.write("good.metal", "[[stitchable]] half4 f(float2 at, float gain) { return half4(at.xyxy * sin(gain)); }")
    kiln.write("bad.metal", "[[stitchable]] half4 f(float2 at) { return normalize(at, at); }")
    cold = kiln.run("check", "good.metal", "bad.metal", status=1)
    warm = kiln.run("check", *["good.metal", "bad.metal"] * 3, status=1)
    assert "bad.metal:1:44" in cold.stderr and (warm.stdout, warm.stderr) == (cold.stdout * 3, cold.stderr * 3)
