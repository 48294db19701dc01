"""Random programs give the same results in Kiln as they do when the host's C++ compiler builds them."""
import os
import subprocess

import pytest
from random_programs import COMMON, VECTORS, Generator

SEEDS = range(int(os.environ.get("KILN_DIFFERENTIAL_SEEDS", "3")))
FUNCTIONS, INPUTS = 6, 16

METAL = """#include <metal_stdlib>
#define MAKE(T, ...) T(__VA_ARGS__)
#define CONVERT(T, value) T(value)
{program}
[[stitchable]] half4 show(float2 position) {{
    uint hash = run(position.y, position.x);
    return half4(half3(hash >> 16, hash >> 8 & 255, hash & 255) / 255, 1);
}}"""

HOST = """extern "C" int printf(const char*, ...);
typedef unsigned char uchar; typedef unsigned short ushort; typedef unsigned uint;
{vectors}
#define thread
#define MAKE(T, ...) (T{{__VA_ARGS__}})
#define CONVERT(T, value) __builtin_convertvector(value, T)
{program}
int main() {{
    for (int n = 0; n < {functions} * {inputs}; ++n) printf("%u\\n", run(n / {inputs}, n % {inputs}));
}}"""


@pytest.mark.parametrize("seed", SEEDS)
def test_kiln_agrees_with_the_host_compiler(kiln, seed):
    generator = Generator(seed)
    cases = "".join(f"if (which == {n}) return case{n}(seed + 1);\n" for n in range(FUNCTIONS))
    program = COMMON + "".join(generator.function(f"case{n}") for n in range(FUNCTIONS))
    program += f"uint run(int which, uint seed) {{\n{cases}return 0;\n}}\n"

    vectors = "".join(f"typedef {kind[:-1]} {kind} __attribute__((ext_vector_type({kind[-1]})));\n" for kind in VECTORS)
    host = kiln.write("host.cpp", HOST.format(vectors=vectors, program=program, functions=FUNCTIONS, inputs=INPUTS))
    flags = ["-std=c++17", "-w", "-fwrapv", "-fsigned-char", "-ffp-contract=off"]
    subprocess.run(["clang++-19", *flags, host, "-o", kiln.folder / "host"], check=True)
    expected = [int(line) for line in subprocess.check_output(kiln.folder / "host").split()]

    picture = kiln.picture(kiln.write("random.metal", METAL.format(program=program)), size=f"{INPUTS}x{FUNCTIONS}")
    assert (picture[..., :3] @ [1 << 16, 1 << 8, 1]).flatten().tolist() == expected
    assert len(set(expected)) > len(expected) / 2
