"""`kiln check --xcode`: each rule refuses a line that Kiln itself runs, and accepts that line once it is mended."""
import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HEAD = "#include <metal_stdlib>\nusing namespace metal;\n"
EFFECT = "[[stitchable]] half4 effect(float2 p) { return 1; }\n"

# What is refused, the same once mended, and words of the message.
RULES = [
    ("void f(float& x) {}", "void f(thread float& x) {}", "write 'thread float&'"),
    ("float f(const float* x) { return *x; }", "float f(const device float* x) { return *x; }", "a pointer must name"),
    ("void f(thread float& x, array<float, 2>& y) {}", "void f(thread float& x, thread array<float, 2>& y) {}",
     "a reference must name"),
    ("struct S { float* x; };", "struct S { float device* x; };", "a pointer must name"),
    ("void f(float2 v) { float2& w = v; }", "void f(float2 v) { thread float2& w = v; }", "a reference must name"),
    ("void g(constant float& x) {} void f(float y) { g(y); }", "void g(float x) {} void f(float y) { g(y); }",
     "in the 'thread' address space, and 'x' leads into 'constant'"),
    ("void g(thread float& x) {} void f(device float* y) { g(y[1]); }",
     "void g(device float& x) {} void f(device float* y) { g(y[1]); }", "in the 'device' address space"),
    ("constant float t[2] = {1, 2}; void f() { const thread float* x = t; }",
     "constant float t[2] = {1, 2}; void f() { constant float* x = t; }", "in the 'constant' address space"),
    ("const float gain = 2;", "constant float gain = 2, loss = 3;", "write 'constant float gain'"),
    ("constexpr int count = 2;", "constexpr constant int count = 2; constexpr sampler s;", "constant address space"),
    ("void f() { constant float x = 1; }", "void f() { const float x = 1; }", "a local variable cannot be"),
    ("void f() { static const float x = 1; }", "void f() { const float x = 1; }", "cannot be static"),
    ("void f() { double x = 1; }", "void f() { float x = 1; }", "'double' is not supported"),
    ("void f() { long long x = 1; }", "void f() { long x = 1; }", "write 'long'"),
    ("half f(half x) { return max(x, 0.0); }", "half f(half x) { return max(x, 0.0h); }", "(half, float) is ambiguous"),
    ("float f(float x) { return clamp(x, 0, 1); }", "float f(float x) { return pow(clamp(x, 0.0, 1.0), 2); }",
     "(float, int, int) is ambiguous"),
    ("float f() { return sin(1); }", "float f() { return sin(1.0); }", "(int) is ambiguous"),
    ("int f(uint x) { return min(x, 3); }", "int f(uint x) { return min(x, 3u); }", "(uint, int) is ambiguous"),
    ("float f(float x) { return length(x); }", "float f(float x) { return abs(x); }", "write abs(x)"),
    ("float fract(float x) { return x; } float f() { return fract(1.5); }",
     "float frac(float x) { return x; } float f() { return frac(1.5); }", "Metal has its own 'fract'"),
    ("half4 f(float3 c) { return half4(c, 1); }", "half4 f(float3 c) { return half4(half3(c), c.x); }", "half3(...)"),
    ("void g(thread float2& x) {} void f(float3 v) { g(v.xy); }",
     "void g(const thread float2& x) {} void f(float3 v) { g(v.xy); }", "cannot bind to part of a vector"),
    ("void f(float3 v) { sincos(1.0, v[1]); }", "void f(float c) { sincos(1.0, c); }", "cannot bind to part"),
    ("void f(float3 v, float2x2 m) { v.xy *= m; }", "void f(float2 v, float2x2 m) { v *= m; v.xy *= 2; }",
     "v.xy = v.xy * m"),
    ("void f(float3 v) { thread float* x = &v.x; }", "void f(float v) { thread float* x = &v; }", "has no address"),
    ("half4 f(SwiftUI::Layer l) { return 0; }",
     "#include <SwiftUI/SwiftUI_Metal.h>\nhalf4 f(SwiftUI::Layer l) { return 0; }", "add #include <SwiftUI/"),
    ("[[stitchable]] half4 f(float2 p, int n) { return n; }", "[[stitchable]] half4 f(float2 p, float n) { return n; }",
     "cannot pass 'n' as 'int'"),
    ("[[stitchable]] half4 f(float2 p, half3 c) { return 0; }",
     "[[stitchable]] half4 f(float2 p, half4 c) { return 0; }", "take a 'float3'"),
    ("[[stitchable]] half4 f(float2 p, device const float* v) { return 0; }",
     "[[stitchable]] half4 f(float2 p, device const float* v, int count) { return 0; }", "int count"),
    ("[[stitchable]] half4 f(float2 p, constant float& v) { return 0; }",
     "[[stitchable]] half4 f(float2 p, float v) { return 0; }", "by reference"),
    ("[[stitchable]] half4 f(float2 p, texture2d<half> a, texture2d<half> b) { return 0; }",
     "[[stitchable]] half4 f(float2 p, texture2d<half> a) { return 0; }", "only one Image"),
    ("[[stitchable]] float4 f(float2 p) { return 0; }", "[[stitchable]] float2 f(float2 p) { return 0; }",
     "return 'half4'"),
]


def findings(kiln, *files, status):
    return json.loads(kiln.run("check", "--xcode", "--json", *files, status=status).stdout)["findings"]


def test_each_rule_refuses_its_line_and_accepts_the_mended_one(kiln):
    wrong = [kiln.write(f"wrong{n}.metal", f"{HEAD}{rule[0]}\n{EFFECT}").name for n, rule in enumerate(RULES)]
    right = [kiln.write(f"right{n}.metal", f"{HEAD}{rule[1]}\n{EFFECT}").name for n, rule in enumerate(RULES)]
    kiln.run("check", "--entry", "effect", *wrong)
    found = findings(kiln, *wrong, status=1)
    assert [(each["file"], each["line"]) for each in found] == [(name, 3) for name in wrong]
    assert [rule[2] for rule, each in zip(RULES, found) if rule[2] not in each["message"]] == []
    assert findings(kiln, *right, status=0) == []


@pytest.mark.parametrize("source, status, words", [
    ("using namespace metal;\nfloat f(float x) { return sin(x); }", 1, "add #include <metal_stdlib>"),
    (HEAD + "half3 f(float3 c) { half3 h = c; return h; }", 1, "as in half3(...)"),
    (HEAD + "half3 f(half3 h, float3 c) { return h * c; }", 1, "as in half3(...)"),
    (HEAD + "constant float3 up = normalize(float3(1, 2, 3));", 0, "warning: a call in the value of 'up'"),
    ("float4 shade(float2 uv, thread Uniforms& u, constant Params& p) { return sin(uv.x); }", 1,
     "'constant Uniforms&'"),
])
def test_rules_of_whole_files(kiln, source, status, words):
    assert words in kiln.run("check", "--xcode", kiln.write("a.metal", source), status=status).stderr


def test_only_metal_is_checked(kiln):
    assert "--to swiftui" in kiln.fails("check", "--xcode", kiln.write("a.glsl", "void main() {}"))


def test_examples_starters_and_standalone_episodes_pass(kiln):
    files = [path for folder in ("examples", "src/cli/starters") for path in (ROOT / folder).rglob("*.metal")]
    for name in "marbled-tide", "melting-wax":
        kiln.run("translate", ROOT / "examples" / name / f"{name}.metal", "--to", "metal", "-o", f"{name}.metal")
        files.append(f"{name}.metal")
    assert len(files) > 20 and findings(kiln, *files, status=0) == []
