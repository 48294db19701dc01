"""Arithmetic against NumPy, and between devices."""
import struct

import numpy as np
import pytest
from PIL import Image

SIDE = 64
# Whole numbers make the arguments, so that they are exactly known here. `sine` is a name that Kiln uses too.
ARGUMENTS = """
float sine(float x) { return 7.0; }
uniform vec2 range;
void main() {
    uint n = uint(gl_FragCoord.y) * 64u + uint(gl_FragCoord.x);
    float x = range.x + range.y * float(n * 2654435761u >> 16) / 65536.0;
    float y = float((n * 2246822519u >> 20) + 1u) / 1024.0;
    uint bits = floatBitsToUint(RESULT);
    gl_FragColor = vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
}"""


def computed(kiln, expression, start, span, *options):
    kiln.write("a.frag", ARGUMENTS.replace("RESULT", expression))
    picture = kiln.picture("a.frag", "--set", f"range={start},{span}", *options, size=f"{SIDE}x{SIDE}")
    return picture[::-1].astype(np.uint8).view(np.float32).ravel()


def arguments(start, span):
    n = np.arange(SIDE * SIDE, dtype=np.uint32)
    x = np.float32(start) + np.float32(span) * (n * np.uint32(2654435761) >> 16).astype(np.float32) / np.float32(65536)
    return x.astype(float), ((n * np.uint32(2246822519) >> 20) + 1) / 1024


@pytest.mark.parametrize("expression, truth, start, span, ulps", [
    ("x / y", lambda x, y: x / y, -1000, 2048, 0.501),
    ("(x * 3.0) / 3.0", lambda x, y: x, 1, 65536, 0),
    ("sqrt(x)", lambda x, y: np.sqrt(x), 1, 1024, 0.501),
    ("inversesqrt(x)", lambda x, y: x ** -0.5, 1, 1024, 1.5),
    ("sin(x) + 2.0", lambda x, y: np.sin(x) + 2, -65536, 131072, 3),
    ("cos(x) + 2.0", lambda x, y: np.cos(x) + 2, -65536, 131072, 3),
    ("exp(x)", lambda x, y: np.exp(x), -64, 128, 4),
    ("log(x)", lambda x, y: np.log(x), 2, 4096, 5),
    ("pow(x, y)", lambda x, y: x ** y, 0.25, 4, 16),
    ("atan(y, x)", lambda x, y: np.arctan2(y, x), -4, 8, 4),
    ("tanh(x) + 2.0", lambda x, y: np.tanh(x) + 2, -16, 32, 3),
    ("refract(vec2(0.6, -0.8), vec2(0, 1), x).y - 2.0",
     lambda x, y: -np.sqrt(np.maximum(1 - 0.36 * x * x, 0)) - 2, 0.5, 1, 4),
])
def test_portable_functions_are_accurate_and_the_same_on_each_device(kiln, expression, truth, start, span, ulps):
    on_cpu = computed(kiln, expression, start, span, "--math", "portable", "--device", "cpu")
    expected = truth(*arguments(start, span))
    assert (np.abs(on_cpu - expected) <= ulps * np.spacing(np.abs(expected).astype(np.float32))).all()
    assert np.array_equal(on_cpu, computed(kiln, expression, start, span, "--math", "portable", "--device", "vulkan"))


def test_portable_division_and_roots_keep_special_values(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.frag", """uniform float zero; void main() {
        float endless = 1.0 / zero;
        gl_FragColor = vec4(isinf(endless) && -1.0 / zero < 0.0 && 3.0 / endless == 0.0 && zero / 5.0 == 0.0,
                            isnan(zero / zero) && isnan(endless / endless) && isnan(sqrt(zero - 1.0)),
                            sqrt(zero) == 0.0 && isinf(sqrt(endless)) && isinf(1e30 / (zero + 1e-30)), 1); }""")
    assert (kiln.picture("a.frag", "--math", "portable", "--set", "zero=0") == 255).all()


def test_a_sine_hash_is_the_same_on_each_device(kiln):
    kiln.write("a.frag",
               "void main() { gl_FragColor = vec4(fract(sin(dot(gl_FragCoord.xy / 7.0, vec2(12.9898, 78.233)))"
               " * vec3(43758.5453, 22578.1459, 19642.349)), 1); }")
    pictures = [kiln.picture("a.frag", "--math", "portable", "--device", device, size="256x256")
                for device in ("cpu", "vulkan")]
    assert pictures[0][..., :3].std() > 70 and np.array_equal(*pictures)


@pytest.mark.parametrize("math", ["strict", "portable"])
def test_mod_by_zero_changes_nothing(kiln_on_each_device, math):
    result = computed(kiln_on_each_device, "mod(x, range.x)", 0, 4, "--math", math)
    assert np.array_equal(result, arguments(0, 4)[0])


def on_both_devices(kiln, expression):
    results = [computed(kiln, expression, -4, 8, "--math", "portable", "--device", device)
               for device in ("cpu", "vulkan")]
    assert np.array_equal(results[0].view(np.uint32), results[1].view(np.uint32))
    return results[0]


@pytest.mark.parametrize("side", [2, 3, 4])
def test_portable_inverse_and_determinant(kiln, side):
    rest = np.random.default_rng(side).integers(-3, 4, (side, side)) + 12.0 * np.eye(side)
    x, y = arguments(-4, 8)
    matrices = np.tile(rest, (len(x), 1, 1))
    matrices[:, 0, 1] += x
    matrices[:, 1, 0] += y
    terms = rest.astype(str).astype(object)
    terms[0, 1] += " + x"
    terms[1, 0] += " + y"
    matrix = f"mat{side}({', '.join(terms.ravel())})"
    assert on_both_devices(kiln, f"determinant({matrix})") == pytest.approx(np.linalg.det(matrices), rel=1e-5)
    weights = np.arange(1, side + 1)
    product = f"dot(vec{side}(vec4(1, 2, 3, 4)), inverse({matrix}) * vec{side}(vec4(1, 4, 9, 16)))"
    assert on_both_devices(kiln, product) == pytest.approx(weights ** 2 @ np.linalg.inv(matrices) @ weights, rel=1e-5)


@pytest.mark.parametrize("expression, truth", [
    ("float(int(x * 1e9))", lambda x: np.clip(np.trunc(x * np.float32(1e9)), -2**31, 2**31)),
    ("float(uint(x * 2e9))", lambda x: np.clip(np.trunc(x * np.float32(2e9)), 0, 2**32)),
    ("float(int(sqrt(x)) + int(uint(sqrt(x))))", lambda x: 2 * np.floor(np.sqrt(np.maximum(x, 0)))),
    ("float(7 / int(x))", lambda x: np.trunc(7 / np.where(abs(x) < 1, 1, np.trunc(x)))),
    ("float(int(x * 9.0) % 5)", lambda x: np.trunc(x * 9) % 5),
    ("float(1u << int(x * 16.0))", lambda x: 2 ** (np.trunc(x * 16) % 32)),
    ("float(floatBitsToInt(-sqrt(-y)) >> 20)", lambda x: 0x7FC + 0 * x),
    ("step(0.5, sqrt(-y)) + sign(sqrt(-y)) + float(isnan(atan(sqrt(-y), x)))", lambda x: 2 + 0 * x),
    ("sign(1.0 / max(x * 0.0, 0.0)) + sign(1.0 / min(0.0, x * 0.0))", lambda x: 2 + 0 * x),
    ("unpackHalf2x16(packHalf2x16(vec2(y, x))).y", lambda x: x.astype(np.float16)),
])
def test_portable_math_defines_what_glsl_leaves_undefined(kiln, expression, truth):
    assert np.array_equal(on_both_devices(kiln, expression), truth(arguments(-4, 8)[0].astype(np.float32)))


@pytest.mark.parametrize("channel, read", [
    ("noise.png", "texture(t, p.xy)"), ("noise.png linear clamp", "textureOffset(t, p.xy, ivec2(2, -1))"),
    ("noise.png nearest", "texture(t, p.xy)"), ("noise.png srgb", "textureLod(t, p.xy, p.z * 3.0)"),
    ("noise.png", "texelFetch(t, ivec2(p.xy * 30.0), 0)"), ("noise.png linear", "textureGather(t, p.xy, 1)"),
    ("noise.png cube", "texture(t, p)"), ("noise.bin volume", "texture(t, p)")])
def test_portable_filtering_is_the_same_on_each_device(kiln, channel, read):
    noise = np.random.default_rng(1).integers(0, 256, (6, 23, 23, 4), np.uint8)
    for face, texels in enumerate(noise):
        Image.fromarray(texels).save(kiln.folder / f"noise{f'_{face}' * bool(face)}.png")
    kiln.write("noise.bin", struct.pack("<4s3I2BH", b"BIN", 23, 23, 6, 4, 0, 0) + noise.tobytes())
    sampler = {"cube": "samplerCube", "volume": "sampler3D"}.get(channel.split()[-1], "sampler2D")
    kiln.write("a.glsl", f"""// @channel 0 {channel}
        uniform float gain;
        vec4 read({sampler} t, vec3 p) {{ return {read}; }}
        void mainImage(out vec4 c, vec2 at) {{
            c = read(iChannel0, vec3(at / 19.0 - 1.3, at.x * at.y / 1500.0 - 0.6)) * gain;
            c -= floor(c - 0.0001); }}""")

    def drawn(device, math, gain):
        return kiln.picture("a.glsl", "--device", device, "--math", math, "--set", f"gain={gain}", size="48x48")

    # The gain brings the last bits into view.
    assert np.array_equal(drawn("cpu", "portable", 65536.5), drawn("vulkan", "portable", 65536.5))
    portable, native = (drawn("cpu", math, 0.9) for math in ("portable", "strict"))
    assert portable[..., :3].std() > 10 and np.abs(portable - native).max() <= 2


def test_a_portable_derivative_is_zero_where_the_neighbour_took_another_branch(kiln_on_each_device):
    kiln_on_each_device.write("a.frag", """void main() {
        vec2 at = floor(gl_FragCoord.xy); gl_FragColor = vec4(0, 0, 1, 1);
        if (mod(at.x, 3.0) > 0.5) gl_FragColor.xy = vec2(dFdx(at.x * at.x), dFdy(at.y * 7.0)) / 255.0; }""")
    picture = kiln_on_each_device.picture("a.frag", "--math", "portable", size="48x8")
    x = np.arange(48)
    assert (picture[..., 0] == (x // 2 * 4 + 1) * (x % 3 > 0) * ((x ^ 1) % 3 > 0)).all()
    assert (picture[..., 1] == 7 * (x % 3 > 0)).all()


def test_denormals_are_flushed_on_the_cpu_engine(kiln):
    assert not computed(kiln, "(y * 1e-30) * (y * 1e-11) * 1e30", 0, 1, "--device", "cpu").any()
