"""What the host gives an episode, and the Metal examples."""
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SHADERS = sorted(file for file in EXAMPLES.rglob("*.metal") if file.parent.name != "scenes")
EPISODES = [EXAMPLES / name / f"{name}.metal"
            for name in ("marbled-tide", "melting-wax", "slime-roads", "coral-garden")]


def test_uniforms_and_params(kiln):
    source = kiln.write("episode.metal", """
        // @param tint #336699
        // @param gain .2 0 1
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
            if (uv.x < 0.25) return float4(uv * u.resolution * 2 / 255, p.gain, 1);
            if (uv.x < 0.5) return float4(float3(u.time, u.frame, 1 / u.timeDelta) / 255, 1);
            return float4(p.tint, 1);
        }""")
    picture = kiln.picture(source, "--time", 2, "--fps", 30)
    assert picture[-1, 1].tolist() == [3, 1, 51, 255]
    assert picture[0, 5].tolist() == [2, 60, 30, 255]
    assert picture[0, 9].tolist() == [51, 102, 153, 255]


@pytest.mark.parametrize("file", SHADERS, ids=lambda file: file.stem)
def test_example_draws_a_picture_that_moves(kiln, file):
    earlier, later = (kiln.picture(file, "--time", time, size="64x36") for time in (1, 6))
    assert earlier[..., :3].std(axis=(0, 1)).max() > 10
    assert np.abs(earlier - later).mean() > 1


@pytest.mark.parametrize("file", EPISODES, ids=lambda file: file.stem)
def test_example_sound_is_audible_and_has_no_clicks(kiln, file):
    kiln.run("render", file, "--time", 5, "--duration", 1.5, "-o", "sound.wav")
    samples = kiln.samples("sound.wav")
    assert 0.03 < samples.std() and np.abs(samples).max() < 0.9
    assert np.abs(np.diff(samples, 2, axis=0)).max() < 0.1


def test_corpus_tool_groups_failures_and_flags_dull_pictures(kiln):
    kiln.write("corpus/a.metal", """[[stitchable]] half4 blank(float2 p) { return 1; }
                                    [[stitchable]] float2 still(float2 p) { return p; }""")
    kiln.write("corpus/helpers.metal", "float helper() { return 1; }")
    for name in ("x", "y"):
        kiln.write(f"corpus/deeper/{name}.metal", f"[[stitchable]] half4 f(float2 p) {{ return {name}; }}")
    command = [sys.executable, kiln.root / "tools" / "corpus.py", "corpus", "--kiln", kiln.program, "--size", "32x18"]
    result = subprocess.run([*command, "-o", "report"], cwd=kiln.folder, capture_output=True, text=True)
    assert result.returncode == 1
    for line in ("2 failed: use of undeclared identifier _", "flat: a.metal:blank", "unchanged: a.metal:still",
                 "2 of 4 entry points rendered, from 4 files"):
        assert line in result.stdout.splitlines()
    assert (kiln.folder / "report" / "sheet-1.png").is_file()


def test_an_episode_is_recognised_after_preprocessing(kiln):
    kiln.write("types.h", "struct Uniforms { float2 resolution; float time; };")
    kiln.write("a.metal", """#include "types.h"
        #if 0
        fragment float4 unused() { return 0; }
        #endif
        // @param gain 0.5 0 1
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return float4(u.time * p.gain, 0, 0, 1); }
        """)
    assert tuple(kiln.picture("a.metal", "--time", 0.4)[0, 0]) == (51, 0, 0, 255)
