"""Shaders, pictures and measures that tests share."""
import numpy as np

AWKWARD = """<script>alert("x")</script> it's 100% a=b; #1 \\ {{title}} 🔥 שלום 炉"""

EPISODE = """// A level that climbs.
// @episode 7 Climb
// @length 2
// @short 1
// @still 0.5
// @param level 0.4 0 1 How red it is
// @param pitch 440 100 1000 Of the note
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    // Green is the clock, and blue is a disc.
    float radius = length((uv - 0.5) * u.resolution) / min(u.resolution.x, u.resolution.y);
    return float4(p.level, fract(u.time / 4), smoothstep(0.45, 0.35, radius), 1);
}
float2 sound(float t, constant Params& p) { return float2(0.1) * sin(2 * M_PI_F * p.pitch * t); }
"""

STAGE = """// Stage 1 · Across
// Red follows x.
// @param level 0.4 0 1 How green it is
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return float4(uv.x, p.level, 0, 1); }
"""

TRAIL = """// @channel 0 self
void mainImage(out vec4 c, vec2 at) { c = texelFetch(iChannel0, ivec2(at), 0) + vec4(at / 4000.0, 0.02, 1); }
"""
SHOW_TRAIL = """// @channel 0 trail.glsl
void mainImage(out vec4 c, vec2 at) { c = fract(texelFetch(iChannel0, ivec2(at), 0) + 0.1); }
"""

SHOW = "uniform sampler2D photo; varying vec2 vUv; void main() { gl_FragColor = texture2D(photo, vUv); }"
BLOCKS = np.kron(np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (51, 102, 153, 128)]]),
                 np.ones((16, 32, 1))).astype(np.uint8)

STARTERS = {"episode": ".metal", "swiftui": ".metal", "fragment": ".metal", "kernel": ".metal", "shadertoy": ".glsl",
            "webgl": ".frag", "glslviewer": ".frag", "transition": ".glsl", "isf": ".fs", "scene": ".kiln"}


def starter(kiln, kind):
    kiln.run("new", kind, kind + STARTERS[kind])
    return kiln.folder / (kind + STARTERS[kind])


def shown(kiln, name, *options, size="64x32"):
    return kiln.picture(kiln.write("a.frag", SHOW), "--input", f"photo={name}", *options, size=size)


def over_black(picture):
    return picture[..., :3] * picture[..., 3:] / 255 if picture.shape[-1] == 4 else picture


def share_that_differs(one, other, levels=2):
    return (np.abs(over_black(one) - over_black(other)).max(-1) > levels).mean()


def decibels(truth, copy):
    """Of signal over error."""
    truth = truth[:len(copy)]
    return 10 * np.log10((truth ** 2).sum() / max(((truth - copy) ** 2).sum(), 1e-30))
