"""What GLSL's versions and the web's toolchains accept, and what is said of a file that none would."""
import pytest
from PIL import Image
from test_glsl import near


def shader(value, head="", body=""):
    return f"{head}\nvoid main() {{ {body} gl_FragColor = vec4(vec3({value}), 1); }}\n"


@pytest.mark.parametrize("head, body, value", [
    ("", "float flat = .1, layout = .2, switch = .3; int case = 0, uint = 1;", "flat + layout + switch"),
    ("struct patch { float centroid, sample; }; float smooth(patch default) { return default.centroid; }", "",
     "smooth(patch(.6, 0.))"),
    ("vec2 round(vec2 x, float step) { return x; }", "", "round(vec2(.6), 1.).x * round(.9)"),
    ("#define F(x) x", "float v = F(\n#if 1\n.6\n#endif\n);", "v"),
    ("struct S { float v[2]; };", "float v; for (int i = 0; i < 3; ++i) { S s, t[2]; float[2] a; mat2x3 m;"
     "v = (s.v[1] += .1) + (t[1].v[0] += .2) + (a[i % 1] += .1) + (m[1][2] += .2); }", "v"),
    ("", "", ".6 * gl_DepthRange.diff"),
    ("#include <common>\n#include <packing>\nuniform float luminance; // = 0.4\nfloat pow2(vec2 v) { return .3; }\n"
     "float rand(vec2 v) { return -.35; }", "", "luminance + pow2(.5) + pow2(vec2(0)) + rand(vec2(0))"),
], ids=range(7))
def test_what_some_version_accepts(kiln, head, body, value):
    assert near(kiln.picture(kiln.write("a.frag", shader(value, head, body)))[..., 0], 153)


def test_arrays_of_samplers_and_unrolled_loops(kiln):
    for number in range(3):
        Image.new("L", (2, 2), 10 ** number).save(kiln.folder / f"{number}.png")
    kiln.write("a.frag", shader("v", "const int COUNT = 3; uniform sampler2D maps[COUNT];", """vec3 v;
        #pragma unroll_loop_start
        for ( int i = 0; i < 3; i ++ ) {
            #if UNROLLED_LOOP_INDEX > 0
            v.r += texture2D( maps[ i ], vec2(0) ).r * float( UNROLLED_LOOP_INDEX );
            #endif
        }
        #pragma unroll_loop_end
        for (int i = 0; i < COUNT; ++i) v.g += texture2D(maps[2 - i], vec2(0)).r * float(i);"""))
    assert near(kiln.picture("a.frag", *(f"--input=maps[{n}]={n}.png" for n in range(3))), (210, 12, 0, 255))


def test_includes_as_vite_and_lygia_write_them(kiln):
    kiln.write("shaders/parts/a b.glsl", "#pragma once\nconst float a = 0.1;")
    kiln.write("shaders/c.glsl", "#include 'parts/a b.glsl'\nconst float c = 0.2;")
    kiln.write("node_modules/lygia/math/d.glsl", "const float d = 0.3;")
    kiln.write("shaders/water/main.frag", shader(
        "a + c + d", '#include ../parts/a b;\n#include /shaders/c.glsl // why\n#include "lygia/math/d.glsl"'))
    assert near(kiln.picture("shaders/water/main.frag", "-I", ".")[..., 0], 153)
    assert "name its folder with -I" in kiln.fails("check", "shaders/water/main.frag")


def test_glslify_modules_keep_their_names_to_themselves(kiln):
    kiln.write("node_modules/ray/package.json", '{"main": "index.js", "glslify": "lib/ray.glsl"}')
    kiln.write("node_modules/ray/lib/ray.glsl", "struct R { float scale; };\n#pragma glslify: export(R)")
    kiln.write("apply.glsl", """#pragma glslify: Ray = require(ray)
        const float scale = 2.0;
        float apply(Ray ray) { return map(ray.scale) * scale * BIAS; }
        #pragma glslify: export(apply)""")
    kiln.write("a.frag", shader("first(Beam(0.1)) + second(Beam(scale))", """const float scale = 0.2;
        const vec2 bias = vec2(0, 0.5);
        float apply(float x) { return x; }
        float twice(float x) { return x + x; }
        #pragma glslify: Beam = require('ray')
        #pragma glslify: first = require("./apply", map=apply, BIAS=1.0)
        #pragma glslify: second = require(./apply.glsl, map = twice, BIAS=bias.y)"""))
    assert near(kiln.picture("a.frag")[..., 0], 153)


@pytest.mark.parametrize("module, line, words", [
    ("float f() { return 1.; }", "f = require(./m)", "a.frag:1:18: error: 'in/m.glsl' has no #pragma glslify: export"),
    ("#pragma glslify: g = require(./m)", "f = require(./m)", "m.glsl:1:9: error: modules require one another"),
    ("", "f = require(../secret)", "outside the shader's folder"),
    ("", "f = require(hidden)", "outside the shader's folder"),
    ("", "f = require(./none)", "cannot find './none'"),
    ("float f(int x) { return 1.; }\n#pragma glslify: export(f)", "f = require(./m)", "there is f(int)"),
])
def test_a_bad_require(kiln, module, line, words):
    for name in "secret.glsl", "node_modules/hidden/index.glsl":
        kiln.write(name, "float f() { return 1.; }\n#pragma glslify: export(f)")
    kiln.write("in/m.glsl", module)
    kiln.write("in/a.frag", shader("f()", f"#pragma glslify: {line}"))
    assert words in kiln.fails("check", "in/a.frag")


# The caret belongs under what follows the $.
@pytest.mark.parametrize("line, message", [
    ("vec3 v = vec3(1) + vec3(2) $+ vec2(3);", "'+' cannot be used between the types vec3 and vec2"),
    ("float x = 1.; x = x; x $= vec2(x);", "the value has the type vec2, where float is needed"),
    ("float speed = 1., y = speed + $sped;", "'sped': undeclared identifier; did you mean 'speed'?"),
    ("float x = mix(0., 1., .5) + $mix(1., sin(2.));", "'mix': no function of this name takes these arguments"),
    ("float x = $lerp(0., 1., .5);", "there is no function 'lerp'; in GLSL it is 'mix'"),
    ("float x = $later(1.);", "'later' is called before it is declared"),
    ("$float3 v;", "'float3' is not a type; in GLSL it is 'vec3'"),
    ("vec3 v = vec3(1) + $vec3(1, 2);", "this constructor is given too few components"),
    ("vec2 v; v.x = v.$z;", "the swizzle 'z' names a component that this vector does not have"),
    ("float x, y, $x;", "'x' is already declared in this scope"),
    ("float x = 1. + $BAD;", "'nothing': undeclared identifier"),
    ("vec2 centroid $centroid;", "syntax error: expected ';' before 'centroid'"),
], ids=range(12))
def test_an_error_is_in_plain_words_at_its_token(kiln, line, message):
    kiln.write("a.frag", f"#define BAD (2. * nothing)\nvoid main() {{\n{line.replace('$', '')}\n}}\n"
                         "float later(float x) { return x; }")
    assert kiln.fails("check", "a.frag").splitlines()[0] == f"a.frag:3:{line.index('$') + 1}: error: {message}"


@pytest.mark.parametrize("head, words", [
    ("#include <lights_pars_begin>", "a.frag:1:10: error: three.js's <lights_pars_begin> is for lights"),
    ("layout(r32ui) uniform uimage2D counts;", "a.frag:1:32: error: nothing supplies the image 'counts'"),
    ("layout(std430) buffer Data { int n; };", "a.frag:1:16: error: Kiln's GLSL has no `buffer` variables"),
    ("uniform isampler2D table;", "a.frag:1:20: error: the type of 'table' is not supported"),
])
def test_what_kiln_lacks_is_named(kiln, head, words):
    assert kiln.fails("check", kiln.write("a.frag", shader("1", head)).name).startswith(words)
