"""`kiln translate --to swiftui`: the Metal is rendered again and compared with the GLSL, and read."""
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from samples import AWKWARD, EPISODE, SHOW_TRAIL, TRAIL, share_that_differs, starter

ROOT = Path(__file__).resolve().parents[2]


def picture(kiln, source, *options):
    return kiln.picture(source, "--time", 1.5, "--samples", 1, "--math", "portable", *options, size="64x36")


def translated(kiln, source, *options):
    """The Metal and the Swift. Where swiftc is installed, the Swift is type-checked."""
    kiln.run("translate", source, "--to", "swiftui", *options, "-o", "Out.metal")
    kiln.run("check", "--xcode", "Out.metal")
    if shutil.which("swiftc"):
        subprocess.run([ROOT / "tests" / "swift" / "check", kiln.folder / "Out.swift"], check=True)
    return (kiln.folder / "Out.metal").read_text(), (kiln.folder / "Out.swift").read_text()


def ramp(kiln):
    y, x = np.indices((36, 64))
    Image.fromarray(np.dstack([x * 4, y * 7, x * y / 9]).astype(np.uint8)).save(kiln.folder / "ramp.png")
    return "ramp.png"


# Definitions, and statements that work out `c` from `uv`.
CONSTRUCTS = {
    "functions": ("", """c = vec3(mod(uv - 0.7, 0.3), atan(uv.y - 0.5, uv.x - 0.5) / 7. + 0.5);
        c.st += length(uv.x - 0.5) * dFdy(uv.y) * 9. + distance(uv.x, uv.y) * sin(radians(30.));
        c = mix(c, c.bgr, lessThan(c, vec3(0.3))) + (uv == uv.yx ^^ uv.x > 0.9 ? 0.2 : 0.);
        c.b += float(sign(int(uv.x * 3.) - 1)) / 9. + float(floatBitsToUint(uv).x >> 20 & 1u) / 9.;"""),
    "references": ("""void turn(inout vec2 p, float a) { p = cos(a) * p + sin(a) * vec2(p.y, -p.x); }
        float cell(inout float x, out int n) { n = int(x * 4.); x = fract(x * 4.); return x * x; }""",
                   """int n; c = vec3(uv, 0.5); turn(c.zx, iTime / 3.); c.xy *= mat2(0.8, 0.1, 0.2, 0.7) * 0.9;
        float square = cell(c.y, n) + cell(c[n % 3], n); c += square / 9.;"""),
    "matrices": ("const mat2 shear = mat2(1, 0, 0.5, 1), back = inverse(shear);",
                 """mat3 m = mat3(mat2(cos(uv.x + vec4(0, 11, 33, 0)))); m[2] += 0.1;
        mat4 n = inverse(mat4(m + 0.1)); c = abs(vec3(n * vec4(back * uv, uv)) + -inverse(m)[0]) / 2.;
        c.xy += vec2(ivec3(c * 3.)) / 9. + vec3(ivec2(1, 2), uv).yz / 9.;"""),
    "globals": ("""void add(float x); float glow,
        unread = 3.; vec2 seen = vec2(0.1); const vec3 light = normalize(vec3(1, 2, 3));
        struct Ray { vec3 from; float far; } last; float slow = iTime / 9.;
        void add(float x) { glow += x * slow; last = Ray(light * x, seen.x); }
        float twice(float glow) { add(glow); add(glow); return glow; }""",
                "seen = uv; c = vec3(twice(uv.y), glow, last.far) + last.from / 4.;"),
    "many globals": ("""float a, b = 0.1, d; vec2 e; int f; float saturate(float x) { return clamp(x, 0., 0.9); }
        void rotate(inout float x) { a = x; b += x; d = 1. - x; e.y = x * x; f++; x = saturate(x * 2.); }""",
                     "c = uv.xyx; rotate(c.x); rotate(c.y); c.z = (a + b + d + e.y) / float(f + 2);"),
    "arrays": ("""const float steps[3] = float[](0.2, 0.4, 0.6), one = 1.;
        float[3] doubled(float list[3]) { list[1] *= 2.; return list; }
        struct Lamp { float power; }; const Lamp[] lamps = Lamp[2](Lamp(0.), Lamp(0.1));
        void clear(inout vec2[2] pair) { pair[0] = vec2(0); }""",
               """float own[] = doubled(steps), sum; vec2[2] pair = vec2[](uv, uv.yx); clear(pair);
        for (int i; i < own.length(); i++) sum += own[i] - lamps[i % 2].power;
        c = vec3(own[int(uv.x * 3.)], sum / 2. * one, pair[1].x + pair[0].x + float[](0., .1)[int(uv.y * 2.)]);"""),
    "names": ("float saturate(float half) { return clamp(half, 0., 1.); } float new(float x) { return x * x; }",
              """float kernel = saturate(uv.x * 2.), new = new(uv.y); { float kernel = kernel / 2.; c.r = kernel; }
        float position = 0.3, float2 = 0.1; c.gb = vec2(new, position + float2);"""),
    "macros": ("""#define TURN(v, a) v *= mat2(cos(a), sin(a), -sin(a), cos(a))
        #define ANGLE atan
        #define FIRST(a, b) a
        #define time (iTime * 0.1)
        #define iResolution vec3(1)
        struct Pair { float a, b; };
        #if HW_PERFORMANCE == 0
        not GLSL at all
        #endif""",
               """vec2 p = uv; c = vec3(uv, iResolution.x); TURN(p, time); TURN(c.xz, time);
        c.y = ANGLE(p.x) * ANGLE(p.y, 2.) + FIRST(Pair(0.1, 0.2).b, 1) * float(HW_PERFORMANCE);"""),
    "outputs": ("""struct Hit { vec2 at; mat2 turn; };
        void above(out float level, float x) { if (x > 0.5) level = 1.; }""",
                """c = vec3(uv, 0.5); above(c.b, uv.x); Hit hit = Hit(step(0.5, uv), mat2(1));
        if (hit != Hit(vec2(1), mat2(1)) && hit.turn == mat2(1)) c.r = 0.;"""),
    "jumps": ("void cut(float x) { if (x > 0.8) discard; }",
              """cut(uv.x); switch (int(uv.y * 3.)) { case 0: float x = uv.x; c = vec3(x); break; default: c.r = 1.; }
        c.g += float(0xFFFFFFFF / 2 + 1) / 4.;"""),
}


@pytest.mark.parametrize("name", CONSTRUCTS)
def test_glsl_means_the_same_in_metal(kiln, name):
    definitions, statements = CONSTRUCTS[name]
    kiln.write("a.glsl", f"""{definitions}
        void mainImage(out vec4 color, in vec2 at) {{
            vec2 uv = at / vec2(64, 36); vec3 c;
            {statements}
            color = vec4(c, 1);
        }}""")
    translated(kiln, "a.glsl")
    original = picture(kiln, "a.glsl")
    assert original[..., :3].std() > 20
    assert share_that_differs(original, picture(kiln, "Out.metal", "--scale", 2), 1) == 0


def test_the_authors_text_is_kept(kiln):
    kiln.write("a.glsl", "\ufeff" + """// By Ada. MIT licence.
#define TAU 6.28318  // one turn
#define SPARE vec2(1)
// @param speed 0.33 0 2 How fast it turns
uniform float speed;

// Never called.
float spare(float x) { return mod(x, 2.); }

/* Rings,
   in turns. */
float rings( in vec2 p )
{
\treturn sin(length(p)*TAU - iTime*speed) * .33;   // keep it dim
}

void mainImage(out vec4 color, vec2 at) { color = vec4(rings(at / 9.)); }
""".replace("\n", "\r\n"))
    metal, swift = translated(kiln, "a.glsl")
    assert """// By Ada. MIT licence.
#define TAU 6.28318  // one turn

/* Rings,
   in turns. */
float rings( float2 p, float iTime, float speed )
{
\treturn sin(length(p)*TAU - iTime*speed) * .33;   // keep it dim
}
""" in metal
    assert not any(word in metal for word in ("SPARE", "spare", "Never", "mod(", "kiln_"))
    assert "func outShader(speed: Double = 0.33)" in swift and "speed: How fast it turns. From 0 to 2." in swift
    assert "TimelineView" in swift and "#Preview" in swift


@pytest.mark.parametrize("kind", ["episode", "fragment", "shadertoy", "webgl", "transition", "isf", "scene"])
def test_every_dialect_becomes_swiftui(kiln, kind):
    source = starter(kiln, kind)
    names = {"isf": [("inputImage", "layer")], "transition": [("from", "layer"), ("to", "to")]}.get(kind, [])
    metal, _ = translated(kiln, source)
    assert ("SwiftUI::Layer layer" in metal) == bool(names)
    original, copy = (picture(kiln, file, *(f"--input={pair[side]}={ramp(kiln)}" for pair in names))
                      for side, file in enumerate([source, "Out.metal"]))
    levels, share = (8, 0.03) if kind == "scene" else (2, 0.002)
    assert share_that_differs(original, copy, levels) < share


def test_an_episode_keeps_its_metal_and_its_keys_but_not_its_sound(kiln):
    kiln.write("a.metal", EPISODE + "// @animate level = level * keys(0: 0, 3: 2)\n")
    metal, swift = translated(kiln, "a.metal")
    assert "// Green is the clock" in metal and "sound(" not in metal and "pitch" not in swift
    assert share_that_differs(picture(kiln, "a.metal"), picture(kiln, "Out.metal"), 1) == 0


def test_parameters_keep_their_types_and_texts_stay_text(kiln):
    kiln.write("a.frag", f"""// @episode 1 {AWKWARD} */ \\.
        // @param tint #336699 {AWKWARD}
        // @param count 3 1 8
        // @param repeat true
        uniform vec3 tint, axis; uniform int count; uniform bool repeat; uniform vec2 size2, mouse;

        void main() {{ gl_FragColor = vec4(repeat ? tint : axis, 1) * float(count) / 4. + size2.x + mouse.x; }}
        """)
    _, swift = translated(kiln, "a.frag")
    for declared in "tint: Color = Color(red: 0.2, green: 0.4, blue: 0.6)", "count: Int = 3", "`repeat`: Bool = true":
        assert declared in swift
    assert all(line.lstrip().startswith("///") for line in swift.splitlines() if "script" in line)
    assert share_that_differs(*(picture(kiln, file, "--set", "count=2") for file in ("a.frag", "Out.metal")), 1) == 0


def test_one_picture_is_the_layer_or_on_request_an_image(kiln):
    kiln.write("a.glsl", """vec4 near(sampler2D from, vec2 at) { return texelFetch(from, ivec2(at), 0); }
        void mainImage(out vec4 c, vec2 at) {
            c = near(iChannel0, at + vec2(6, -9)) * iChannelResolution[0].x / 64.; }""")
    original = picture(kiln, "a.glsl", "--input", f"iChannel0={ramp(kiln)}")
    assert "maxSampleOffset: CGSize(width: 3, height: 3)" in translated(kiln, "a.glsl")[1]
    assert share_that_differs(original, picture(kiln, "Out.metal", "--input", "layer=ramp.png"), 1) == 0
    assert "iChannel0: Image" in translated(kiln, "a.glsl", "--effect", "fill")[1]
    assert share_that_differs(original, picture(kiln, "Out.metal", "--input", "iChannel0=ramp.png"), 1) == 0


def test_a_stitchable_file_gets_its_swift_alone(kiln):
    source = kiln.write("Effects.metal", """#include <SwiftUI/SwiftUI_Metal.h>
        using namespace metal;
        // @param height 12 0 60 How far
        [[stitchable]] float2 wave(float2 p, float time, float height) {
            return p + float2(sin(time + p.y) * height, 3); }
        [[stitchable]] half4 stripes(float2 p, half4 color, float2 size, device const half4* colors, int count,
                                     device const float* stops, int stopCount) {
            return colors[int(size.x) % count]; }""")
    before = source.read_text()
    kiln.run("translate", source, "--to", "swiftui", "--set", "height=20", "-o", source)
    swift = (kiln.folder / "Effects.swift").read_text()
    assert source.read_text() == before
    assert "distortionEffect(shader(time:" in swift and "CGSize(width: 20, height: 3)" in swift
    assert "colorEffect(shader())" in swift and ".colorArray(colors)" in swift and ".float2(size)" in swift
    if shutil.which("swiftc"):
        subprocess.run([ROOT / "tests" / "swift" / "check", kiln.folder / "Effects.swift"], check=True)


def test_a_page_shows_the_swift(kiln):
    kiln.run("build", starter(kiln, "swiftui"), "-o", "site", "--size", "32x18", "--fps", 1, "--duration", 1)
    assert "wavesShader" in (kiln.folder / "site" / "index.html").read_text()


def test_a_swift_file_of_the_users_is_never_replaced(kiln):
    kiln.write("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(1); }")
    assert translated(kiln, "a.glsl") == translated(kiln, "a.glsl")
    kiln.write("Out.swift", "import SwiftUI\n")
    assert "not written by Kiln" in kiln.fails("translate", "a.glsl", "--to", "swiftui", "-o", "Out.metal")


@pytest.mark.parametrize("code, words", [
    (SHOW_TRAIL, "keeps no buffers"),
    ("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p.xyy); }", "cube map such as 'iChannel0'"),
    ("void mainImage(out vec4 c, vec2 p) {c = texture(iChannel0, p) + texture(iChannel1, p) + texture(iChannel2, p);}",
     "its layer and one image"),
    ("void mainImage(out vec4 c, vec2 p) { c = vec4(findMSB(int(p.x))); }", "'findMSB'"),
])
def test_what_swiftui_cannot_do_is_refused_by_name(kiln, code, words):
    kiln.write("trail.glsl", TRAIL)
    assert words in kiln.fails("translate", kiln.write("a.glsl", code), "--to", "swiftui", "-o", "Out.metal")


def test_to_metal_is_as_readable(kiln):
    kiln.write("a.glsl", "void mainImage(out vec4 c, vec2 p) {\n    c = vec4(0.33);  // a third\n}")
    assert "    c = float4(0.33);  // a third\n" in kiln.run("translate", "a.glsl", "--to", "metal", "-o", "-").stdout
