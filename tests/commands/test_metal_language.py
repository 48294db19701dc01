"""Metal's language and library, run on each device and compared with known values."""
import math
from pathlib import Path

import numpy as np
import pytest

CHECKS = Path(__file__).resolve().parents[1] / "metal" / "checks"
HEADER = "#include <metal_stdlib>\nusing namespace metal;\n"


@pytest.mark.parametrize("file", sorted(CHECKS.glob("*.metal")), ids=lambda file: file.stem)
def test_checks_hold(kiln_on_each_device, file):
    red, green, count, _ = kiln_on_each_device.picture(file, size="2x2")[0, 0]
    lines = file.read_text().splitlines()
    failed = red * 256 + green
    assert not failed, f"line {failed}: {lines[failed - 1].strip()}"
    assert count == sum(line.lstrip().startswith("CHECK") for line in lines)


DOUBLE_CASES = {
    "sin": [0.3, -2.5, 1e-9, 12345.678, 8765432.1], "cos": [0.3, 3.0, -40.5, 8765432.1], "tan": [0.7, -1.4],
    "exp": [-300.5, -0.2, 1.0, 88.9], "exp2": [-10.25, 0.5], "log": [1e-30, 0.999, 1.5, 1e20], "log2": [0.3, 1024.5],
    "log10": [2.0], "atan": [-0.1, 0.5, 30.0], "asin": [-0.99, 0.2], "acos": [-0.7, 0.999], "sinh": [1e-5, -3.0],
    "cosh": [2.0], "tanh": [1e-6, -0.3, 2.0, 900.0], "asinh": [-1e-4, 7.0], "acosh": [1.001, 9.0],
    "atanh": [1e-4, -0.9], "sqrt": [2.0],
}


def test_sound_has_every_digit_of_a_double(kiln_on_each_device):
    """Each sample is one function's relative error, magnified so that a sound file can hold it."""
    cases = [(f"{name}(zero + {x!r})", getattr(math, name)(x)) for name, xs in DOUBLE_CASES.items() for x in xs]
    cases += [("pow(zero - 1.1, 3.0)", (-1.1) ** 3), ("atan2(zero - 1.0, -2.0)", math.atan2(-1, -2)),
              ("M_PI_F", math.pi), ("sin(float2(zero, 0.1f)).y", math.sin(0.1))]
    ratios = ", ".join(f"{call} / {value!r}" for call, value in cases)
    source = kiln_on_each_device.write("digits.metal", f"""
        // @param zero 0 0 1
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{ return 0; }}
        float2 sound(float t, constant Params& p) {{
            float zero = p.zero;
            float ratios[] = {{{ratios}}};
            return float2((ratios[int(t * 48000 + 0.5) % {len(cases)}] - 1) * 1e13, 0.5);
        }}""")
    kiln_on_each_device.run("render", source, "--duration", "0.002", "-o", "digits.wav")
    samples = kiln_on_each_device.samples("digits.wav")[:len(cases)]
    assert np.allclose(samples[:, 1], 0.5, atol=1e-3)
    errors = {call: abs(error) * 1e-13 for (call, _), error in zip(cases, samples[:, 0])}
    assert {call: error for call, error in errors.items() if error > 1e-15} == {}


def test_helper_is_found_in_a_sibling_file(kiln):
    kiln.write("common/helpers.h", "struct Tone { float level; };\nfloat brighter(Tone tone);\n")
    kiln.write("common/tones.metal", '#include "helpers.h"\nstatic float own() { return 0.2; }\n'
                                     "float brighter(Tone tone) { return tone.level + own(); }\n")
    kiln.write("common/broken.metal", "this is not Metal")
    source = kiln.write("app/main.metal", HEADER + """
        #include <helpers.h>
        static float own() { return LEVEL; }
        [[stitchable]] half4 fill(float2 position) { return half4(brighter({own()}), FLAG, 0, 1); }""")
    picture = kiln.picture(source, "-I", "common", "-D", "LEVEL=0.4", "-D", "FLAG")
    assert picture[0, 0].tolist() == [153, 255, 0, 255]


@pytest.mark.parametrize("marker", ["Package.swift", "App.xcodeproj/project.pbxproj"])
def test_headers_and_helpers_are_found_anywhere_in_a_project(kiln, marker):
    kiln.write("app/Sources/Shared/level.h", "#if __METAL_IOS__\n#define LEVEL 0.4\n#endif\n")
    kiln.write("app/Far/Other/Target/level.h", "#define LEVEL 0.8\n")
    kiln.write("app/Tones/tones.metal", '#include "level.h"\nfloat brighter(float tone) { return tone + 0.2; }\n')
    source = kiln.write("app/Sources/Effects/main.metal", HEADER + """
        #include "level.h"
        extern float brighter(float tone);
        [[stitchable]] half4 fill(float2 position) { return half4(brighter(LEVEL), 0, 0, 1); }""")
    assert "give its folder with -I" in kiln.fails("check", source)
    kiln.write("app/" + marker, "")
    assert kiln.picture(source)[0, 0].tolist() == [153, 0, 0, 255]
    assert kiln.picture(source, "--job", "job")[0, 0].tolist() == [153, 0, 0, 255]


def test_a_project_opens_only_its_headers(kiln):
    for name in "app/Package.swift", "app/Shared/level.h":
        kiln.write(name, "")
    kiln.write("app/Shared/notes.txt", "private words")
    message = kiln.fails("check", kiln.write("app/Effects/main.metal", '#include "notes.txt"\n'))
    assert "is not a header" in message and "private words" not in message


def test_file_as_windows_saves_it(kiln):
    text = '\ufeff#include "tône.h"\r\n// @param gain 0.5 0 1\r\n' \
           "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {\r\n" \
           "\treturn float4(TONE * p.gain, 0.6H, 0, 1);\r\n}\r\n"
    kiln.write("my shaders/tône.h", "\ufeff#define TONE \\\r\n 0.4\r\n")
    assert kiln.picture(kiln.write("my shaders/Été.METAL", text))[0, 0].tolist() == [51, 153, 0, 255]
