"""`--half exact`, against the host compiler's _Float16 and NumPy's float16."""
import os
import random
import subprocess

import numpy as np
import pytest

SEEDS = range(int(os.environ.get("KILN_DIFFERENTIAL_SEEDS", "3")))
FUNCTIONS, INPUTS = 16, 32

METAL = """#include <metal_stdlib>
using namespace metal;
#define MAKE(T, ...) T(__VA_ARGS__)
{program}
[[stitchable]] half4 show(float2 position) {{
    half value = run(position.y, position.x);
    uint bits = isnan(value) ? 0x7e00 : value == 0 ? 0 : as_type<ushort>(value);
    return half4(half3(0, bits >> 8, bits & 255) / 255, 1);
}}"""

HOST = """extern "C" int printf(const char*, ...);
typedef _Float16 half;
typedef half half2 __attribute__((ext_vector_type(2)));
#define MAKE(T, ...) (T{{__VA_ARGS__}})
{program}
int main() {{
    for (int n = 0; n < {functions} * {inputs}; ++n) {{
        half value = run(n / {inputs}, n % {inputs});
        printf("%u\\n", value != value ? 0x7e00 : value == 0 ? 0 : __builtin_bit_cast(unsigned short, value));
    }}
}}"""


def expression(chance, depth):
    """Of type half. Its literals reach from the subnormal numbers to near overflow."""
    if depth == 0:
        number = chance.uniform(0.1, 1) * 10 ** chance.choice([-6, -4, -1, 0, 0, 0, 0, 1, 1, 2, 4])
        return chance.choice(["a", "b", "c", "v.x", "v.y", f"half({number:.9f}f)"])
    one, other = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    return chance.choice([
        *(f"({one} {sign} {other})" for sign in "++--**/"), f"(-{one})", f"half(float({one}) * 1.7f + f)",
        f"(a < {one} ? b : {other})", f"(MAKE(half2, {one}, c) {chance.choice('+-*')} v).x"])


def function(chance, name):
    targets, signs = ["a", "b", "c", "v.y"], ["=", "+=", "*=", "-="]
    steps = [f"{chance.choice(targets)} {chance.choice(signs)} {expression(chance, 3)};" for _ in range(3)]
    return f"""half {name}(int n) {{
        float f = n * 0.37f - 3; half a = f, b = n * 131, c = f / 900; half2 v = MAKE(half2, a, c);
        for (int i = 0; i < 2; ++i) {{ {steps[0]} }} {steps[1]} {steps[2]}
        return a + {expression(chance, 2)};\n}}\n"""


@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs_agree_with_the_host_compiler(kiln_on_each_device, seed):
    kiln, chance = kiln_on_each_device, random.Random(seed)
    cases = "".join(f"if (which == {n}) return case{n}(n);\n" for n in range(FUNCTIONS))
    program = "".join(function(chance, f"case{n}") for n in range(FUNCTIONS))
    program += f"half run(int which, int n) {{\n{cases}return 0;\n}}\n"
    host = kiln.write("host.cpp", HOST.format(program=program, functions=FUNCTIONS, inputs=INPUTS))
    flags = ["-std=c++17", "-w", "-ffp-contract=off", "-fexcess-precision=16"]
    subprocess.run(["clang++-19", *flags, host, "-o", kiln.folder / "host"], check=True)
    expected = [int(line) for line in subprocess.check_output(kiln.folder / "host").split()]

    source = kiln.write("random.metal", METAL.format(program=program))
    picture = kiln.picture(source, "--half", "exact", size=f"{INPUTS}x{FUNCTIONS}")
    assert (picture[..., 1:3] @ [1 << 8, 1]).flatten().tolist() == expected
    assert len(set(expected)) > len(expected) / 5


def test_a_clock_in_half_turns_coarse_and_a_square_overflows(kiln):
    kiln.write("a.metal", """#include <metal_stdlib>
        using namespace metal;
        [[stitchable]] half4 f(float2 p, float time, float side) {
            half length = side;
            return half4(fract(half(time)), isinf(length * length), float(0.1h) == 0.1, 1);
        }""")
    options = ("--time", 600.3, "--set", "side=300")
    assert np.abs(kiln.picture("a.metal", *options)[0, 0] - (77, 0, 255, 255)).max() <= 1
    coarse = 255 * (float(np.float16(600.3)) % 1)
    assert np.abs(kiln.picture("a.metal", *options, "--half", "exact")[0, 0] - (coarse, 255, 0, 255)).max() <= 1
