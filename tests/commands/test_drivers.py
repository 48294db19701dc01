"""Vulkan drivers that lack features, fail or stall, as tests/driver_shim imitates them on lavapipe."""
import json
import platform
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from desktop import wait_for
from samples import SHOW_TRAIL, share_that_differs

GREEN = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }"
LAVAPIPE = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))


def shim(traits):
    return {"KILN_SHIM": traits, "VK_INSTANCE_LAYERS": "VK_LAYER_KILN_driver_shim", "VK_ICD_FILENAMES": str(LAVAPIPE),
            "VK_LAYER_PATH": f"{PROGRAM.parent / 'tests/driver_shim'}:/usr/share/vulkan/explicit_layer.d"}


@pytest.fixture
def driver(kiln, tmp_path_factory):
    """Gives the program's driver these traits, and an empty cache."""
    kiln.device = None
    kiln.environment["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    return lambda traits: kiln.environment.update(shim(traits))


@pytest.mark.parametrize("trait, lack", [("vulkan-1.1", "Vulkan 1.2"), ("no-quads", "subgroup quad operations")])
def test_an_unusable_gpu_is_named_with_what_it_lacks(kiln, driver, trait, lack):
    driver("gpu," + trait)
    listing = kiln.run("devices")
    assert "vulkan" not in listing.stdout and "llvmpipe" in listing.stderr and lack in listing.stderr
    message = kiln.fails("render", kiln.write("a.frag", GREEN), "-o", "a.png", "--device", "vulkan")
    assert lack in message and "--device cpu" in message
    assert (kiln.picture("a.frag") == (0, 255, 0, 255)).all()


def test_a_missing_driver_is_named(kiln):
    message = kiln.fails("render", kiln.write("a.frag", GREEN), "-o", "a.png", "--device", "vulkan",
                         env={"VK_ICD_FILENAMES": "/nowhere.json"})
    assert "mesa-vulkan-drivers" in message and "--device cpu" in message


@pytest.mark.parametrize("trait, name, source, lack", [
    ("no-doubles", "a.frag", "void main() { gl_FragColor = vec4(double(gl_FragCoord.x) / 3.0lf); }", "shaderFloat64"),
    ("no-int64", "a.metal", "[[stitchable]] half4 f(float2 at, half4 c) { return half4((ulong(at.x) << 40) >> 41); }",
     "shaderInt64"),
    ("few-buffers", "a.kiln", '{"kiln": 1, "nodes": [{"shape": "box"}]}', "storage buffers")])
def test_a_kernel_that_needs_a_missing_feature_never_reaches_the_driver(kiln, driver, trait, name, source, lack):
    driver("gpu," + trait)
    message = kiln.fails("render", kiln.write(name, source), "-o", "a.png", "--size", "16x8")
    assert lack in message and "--device cpu" in message
    kiln.picture(name, "--device", "cpu")


def test_floats_are_filtered_in_the_kernel_where_the_driver_cannot(kiln, driver):
    driver("gpu,no-float-filter")
    kiln.write("ramp.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(floor(at.x) * 100.0); }")
    kiln.write("a.glsl", "// @channel 0 ramp.glsl\nvoid mainImage(out vec4 c, vec2 at) {\n"
                         "c = texture(iChannel0, vec2(3.5 + floor(at.x) / 16.0, 1) / 16.0) / 100.0 - 3.0; }")
    assert np.abs(kiln.picture("a.glsl")[..., 0] - np.arange(16) * 255 / 16).max() <= 0.5


@pytest.mark.parametrize("read", ["texture(iChannel0, p)",
                                  "textureGradOffset(iChannel0, p, p / 9.0, p.yx / 30.0, ivec2(1))"])
def test_a_gpu_takes_the_mip_level_that_the_cpu_engine_takes(kiln, driver, read):
    driver("gpu")
    kiln.write("a.glsl", f"void mainImage(out vec4 c, vec2 at) {{ vec2 p = at * at / 3000.0; c = {read}; }}")
    truth = kiln.picture("a.glsl", "--device", "cpu", size="64x64")
    assert truth[..., 0].std() > 5 and np.abs(kiln.picture("a.glsl", size="64x64") - truth).max() <= 3


def test_a_portability_driver_is_found_and_used(kiln, driver):
    driver("portability")
    manifest = json.loads(LAVAPIPE.read_text())
    manifest["file_format_version"] = "1.0.1"
    manifest["ICD"]["is_portability_driver"] = True
    kiln.environment["VK_ICD_FILENAMES"] = str(kiln.write("driver.json", json.dumps(manifest)))
    assert (kiln.picture(kiln.write("a.frag", GREEN), "--device", "vulkan") == (0, 255, 0, 255)).all()


@pytest.mark.parametrize("clock", ["timestamp-bits=36,group-us=200", "timestamp-bits=0"])
def test_a_slow_gpu_with_a_poor_clock_stays_under_its_watchdog(kiln, driver, clock):
    """Whole, the picture would take 0.8 s. Packing it takes another workgroup for each 64 pixels."""
    driver("gpu," + clock)
    kiln.write("a.frag", "void main() { gl_FragColor = vec4(mod(floor(gl_FragCoord.xy), 256.0) / 255.0, 0, 1); }")
    picture = kiln.picture("a.frag", "--samples", 1, size="321x401")[::-1]
    assert (picture[..., 0] == np.arange(321) % 256).all() and (picture[..., 1] == np.arange(401)[:, None] % 256).all()


def test_a_scene_is_pruned_and_drawn_in_slices(kiln, driver):
    driver("gpu,group-us=300")
    scene = ROOT / "examples/scenes/robot.kiln"
    on_cpu = kiln.picture(scene, "--device", "cpu", size="96x54")
    assert share_that_differs(kiln.picture(scene, size="96x54"), on_cpu) < 0.01


def test_long_loops_are_right_though_the_limit_starts_low(kiln, driver):
    driver("gpu")
    kiln.write("trail.glsl", """// @channel 0 self
        void mainImage(out vec4 c, vec2 at) {
            uint x = uint(at.x);
            for (int i = 0; i < iFrame * int(at.y) * 300; ++i) x = x * 1664525u + 1013904223u;
            c = texelFetch(iChannel0, ivec2(at), 0) + float(x >> 28) / 64.0; }""")
    kiln.write("a.glsl", SHOW_TRAIL)
    options = "--time", 0.1, "--math", "portable"
    assert (kiln.picture("a.glsl", *options) == kiln.picture("a.glsl", *options, "--device", "cpu")).all()


def test_an_endless_loop_on_a_gpu_is_an_error_at_its_line(kiln, driver):
    driver("gpu")
    kiln.write("a.frag", "void main() { float x = 0.0;\nwhile (x < gl_FragCoord.x) x *= 2.0;\n"
                         "gl_FragColor = vec4(x); }")
    assert "a.frag:2" in kiln.fails("render", "a.frag", "-o", "a.png")


def test_a_rejected_shader_runs_on_the_cpu_engine_only_under_auto(kiln, driver):
    driver("gpu,reject")
    kiln.write("a.frag", GREEN)
    assert "--device cpu" in kiln.fails("render", "a.frag", "-o", "a.png", "--device", "vulkan")
    for job in (), ("--job", "work"):
        message = kiln.run("render", "a.frag", "-o", "a.png", "--size", "16x8", *job).stderr
        assert "warning" in message and "the CPU engine runs it" in message
        assert (kiln.read_picture("a.png") == (0, 255, 0, 255)).all()


def test_a_lost_device_leaves_the_older_output(kiln, driver):
    driver("gpu,lose-after=6")
    kiln.write("a.mp4", "older")
    assert "stopped responding" in kiln.fails("render", kiln.write("a.frag", GREEN), "-o", "a.mp4", "--size", "64x36")


def test_a_slow_driver_is_announced_and_can_be_interrupted(kiln, driver):
    driver("gpu,stall=600")
    command = kiln.command("render", kiln.write("a.frag", GREEN), "-o", "a.png")
    with subprocess.Popen(command, cwd=kiln.folder, env=kiln.environment, stderr=subprocess.PIPE, text=True) as process:
        assert any("the driver of llvmpipe" in line and "is compiling" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert [path.name for path in kiln.folder.iterdir()] == ["a.frag"]


def test_a_signal_ends_a_render_on_a_hung_gpu(kiln, driver):
    driver("gpu,hang")
    command = kiln.command("render", kiln.write("a.frag", GREEN), "-o", "a.png")
    with subprocess.Popen(command, cwd=kiln.folder, env=kiln.environment, stderr=subprocess.PIPE, text=True) as process:
        assert any("hanging" in line for line in process.stderr)
        process.terminate()
        assert process.wait(120) == 130 and "cut off" in process.stderr.read()


def test_a_pipeline_is_compiled_once(kiln, driver):
    driver("gpu")
    kiln.picture(kiln.write("a.frag", GREEN))
    driver("gpu,reject")
    assert (kiln.picture("a.frag", "--device", "vulkan") == (0, 255, 0, 255)).all()


@pytest.mark.parametrize("trait", ["stall=600", "reject"])
def test_live_plays_on_the_cpu_engine_while_the_driver_cannot(kiln, driver, open_window, trait):
    driver("gpu," + trait)
    window = open_window("live", kiln.write("a.frag", GREEN))
    wait_for(lambda: window.pixel(300, 300) == (0, 255, 0))
    kiln.write("a.frag", GREEN.replace("0, 1, 0", "0, 0, 1"))
    wait_for(lambda: window.pixel(300, 300) == (0, 0, 255))
    assert window.close() == 0


@pytest.mark.skipif(platform.machine() != "x86_64", reason="lavapipe has one vector width elsewhere")
@pytest.mark.parametrize("bits", [128, 256, 512])
def test_derivatives_at_each_subgroup_size(kiln, bits):
    kiln.environment.update(LP_NATIVE_VECTOR_WIDTH=str(bits), VK_ICD_FILENAMES=str(LAVAPIPE))
    assert f"{bits} bits" in kiln.run("devices").stdout
    kiln.write("a.frag", "void main() { vec2 m = floor(gl_FragCoord.xy);\n"
                         "gl_FragColor = vec4(dFdx(m.x * m.x), dFdy(m.y * m.y), dFdx(m.x * m.y), 255) / 255.0; }")
    picture = kiln.picture("a.frag", "--device", "vulkan", size="24x24")[::-1]
    slope = np.arange(24) // 2 * 4 + 1
    assert (picture[..., 0] == slope).all() and (picture[..., 1] == slope[:, None]).all()
    assert (picture[..., 2] == np.arange(24)[:, None]).all()
