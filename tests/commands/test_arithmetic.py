"""Arithmetic against NumPy, and between devices."""
import numpy as np
import pytest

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
