"""Stills, video and sound, judged by ffmpeg, Pillow and closed forms."""
import os
import pty
import resource
import signal
import subprocess

import numpy as np
import pytest
from conftest import without_compiling_notes
from desktop import wait_for
from PIL import Image


def episode(color, sound="", head=""):
    text = f"{head}\nfloat4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{ return {color}; }}\n"
    return text + (f"float2 sound(float t, constant Params& p) {{ return {sound}; }}\n" if sound else "")


GRADIENT = episode("float4(uv, 0.25, 1)", "float2(sin(2 * M_PI_F * 440 * t), 0.25) * 0.5")


def srgb(linear):
    return 255 * (1.055 * linear ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("name, fps, frames", [("a.mp4", "60", 120), ("a.MP4", "30000/1001", 60), ("a.webm", "24", 48),
                                               ("a.mov", "25", 50), ("a.mkv", "10", 20)])
def test_a_video_has_every_frame_and_sound_of_the_same_length(kiln, name, fps, frames):
    kiln.run("render", kiln.write("a.metal", GRADIENT), "-o", name, "--size", "64x36", "--duration", 2, "--fps", fps)
    video = kiln.probe(name)["video"]
    assert int(video["nb_read_frames"]) == frames and video["r_frame_rate"] == (fps if "/" in fps else f"{fps}/1")
    assert video["color_space"] == video["color_primaries"] == "bt709"
    numerator, denominator = map(int, video["r_frame_rate"].split("/"))
    # A compressed track is padded to a whole packet.
    assert 0 <= len(kiln.samples(name)) - frames * denominator / numerator * 48000 <= 2048


def test_an_mp4_is_h264_and_aac_with_its_index_first(kiln):
    kiln.run("render", kiln.write("a.metal", GRADIENT), "-o", "a.mp4", "--size", "64x36", "--duration", 1, "--crf", 30,
             "--preset", "ultrafast")
    streams, data = kiln.probe("a.mp4"), (kiln.folder / "a.mp4").read_bytes()
    assert [streams[kind]["codec_name"] for kind in ("video", "audio")] == ["h264", "aac"]
    assert float(streams["audio"]["duration"]) == float(streams["video"]["duration"]) == 1
    assert data.index(b"moov") < data.index(b"mdat") and b"crf=30.0" in data


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_a_flash_and_a_click_land_together(kiln, name):
    kiln.write("a.metal", episode("float4(float3(u.time >= 3.5), 1)", "t >= 3.5 && t < 3.505 ? 0.9 : 0"))
    kiln.run("render", "a.metal", "-o", name, "--size", "32x32", "--time", 3, "--duration", 1)
    assert np.argmax(kiln.frames(name)[:, 0, 0, 0] > 128) == 30
    assert abs(np.argmax(kiln.samples(name)[:, 0] > 0.4) - 24000) < 48


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov", "a.y4m", "a.gif"])
def test_flat_colours_survive(kiln_on_each_device, name):
    kiln = kiln_on_each_device
    colors = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255), (200, 120, 40),
                       (30, 90, 160)])
    table = "constant float3 colors[] = {" + ", ".join(f"float3{tuple(color)}" for color in colors.tolist()) + "};"
    kiln.write("a.metal", episode("float4(colors[int(uv.x * 7)] / 255, 1)", head=table))
    kiln.run("render", "a.metal", "-o", name, "--size", "448x64", "--duration", 0.1)
    # Y4M has no field for its matrix.
    matrix = ["-vf", "scale=in_color_matrix=bt709"] if name == "a.y4m" else []
    data = kiln.decode(name, *matrix, "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt",
                       "rgb24")
    assert np.abs(np.frombuffer(data, np.uint8).reshape(-1, 64, 448, 3)[:, 32, 32::64] - colors).max() <= 3


@pytest.mark.parametrize("name, size", [("a.mp4", "540x960"), ("a.mp4", "1080x1920"), ("a.mp4", "50x34"),
                                        ("a.webm", "51x35"), ("a.mov", "51x35"), ("a.y4m", "51x35"),
                                        ("a.gif", "51x35")])
def test_no_size_is_sheared(kiln, name, size):
    kiln.write("a.metal", episode("float4(float3((uv.x > 0.5) != (uv.y > 0.75)), 1)"))
    kiln.run("render", "a.metal", "-o", name, "--size", size, "--duration", 0.04, "--fps", 50)
    width, height = map(int, size.split("x"))
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    wrong = (kiln.frames(name)[0, ..., 1] > 128) != ((x > 0.5) != (y > 0.75))
    assert not wrong[:, np.abs(x[0] - 0.5) > 1e-6].any()


def test_stills(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.metal", GRADIENT)
    x, y = np.meshgrid((np.arange(51) + 0.5) / 51, 1 - (np.arange(35) + 0.5) / 35)
    truth = np.dstack([x, y, np.full_like(x, 0.25)])

    def still(name, *options):
        kiln.run("render", "a.metal", "-o", name, "--size", "51x35", *options)
        return name

    assert np.abs(kiln.read_picture(still("a.png"))[..., :3] - truth * 255).max() <= 0.501
    assert np.abs(kiln.read_picture(still("a.JPG"))[..., :3] - truth * 255).max() <= 4
    deep = np.frombuffer(kiln.decode(still("deep.png", "--depth", 16), "-f", "rawvideo", "-pix_fmt", "rgba64le"), "<u2")
    assert np.abs(deep.reshape(35, 51, 4)[..., :3] - truth * 65535).max() <= 0.51
    planes = np.frombuffer(kiln.decode(still("a.exr"), "-f", "rawvideo", "-pix_fmt", "gbrapf32le"), "<f4")
    assert np.allclose(srgb(planes.reshape(4, 35, 51)[2, :, 5:]), x[:, 5:] * 255, atol=0.2)


def test_alpha_reaches_a_mov(kiln):
    kiln.write("a.metal", "[[stitchable]] half4 fill(float2 at) { return half4(0.25, 0.1, 0, 0.5); }")
    kiln.run("render", "a.metal", "-o", "a.mov", "--size", "32x32", "--duration", 0.05)
    assert kiln.probe("a.mov")["video"]["profile"] == "4444"
    assert np.abs(kiln.frames("a.mov") - (128, 51, 0, 128)).max() <= 2


def test_numbered_frames_and_a_stream(kiln):
    kiln.write("a.metal", episode("float4(u.time / 2, 0, 0, 1)"))
    (kiln.folder / "f").mkdir()
    clip = "--size", "8x8", "--time", 1, "--duration", 1, "--fps", 5
    kiln.run("render", "a.metal", "-o", "f/%05d.png", *clip)
    reds = [kiln.read_picture(f"f/{n:05}.png")[0, 0, 0] for n in range(5)]
    assert np.allclose(reds, np.arange(5, 10) * 25.5, atol=0.51)
    assert len(list((kiln.folder / "f").iterdir())) == 5
    streamed = kiln.run("render", "a.metal", "-o", "-", *clip, text=False)
    assert streamed.stdout.startswith(b"YUV4MPEG2 W8 H8 F5:1") and streamed.stdout.count(b"FRAME\n") == 5
    assert streamed.stderr == b""
    shorter = kiln.run("render", "a.metal", "-o", "f/%05d.png", "--size", "8x8", "--duration", 0.6, "--fps", 5)
    assert "remain, from 'f/00003.png' on" in shorter.stderr


@pytest.mark.parametrize("directive", ["@length 86401", "@short 1e30", "@still -2e9"])
def test_an_absurd_time_is_refused_at_its_line(kiln, directive):
    said = kiln.fails("check", kiln.write("a.glsl", f"\n// {directive}\nvoid main() {{}}"))
    assert "a.glsl:2:" in said and "may be at most" in said


def test_sound_keeps_its_precision_ten_minutes_in(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.metal", GRADIENT)
    truth = 0.5 * np.sin(2 * np.pi * 440 * (600 + np.arange(24000) / 48000))
    kiln.run("render", "a.metal", "-o", "a.wav", "--time", 600, "--duration", 0.5)
    assert np.abs(kiln.samples("a.wav") - np.column_stack([truth, np.full(24000, 0.125)])).max() < 1e-6
    kiln.run("render", "a.metal", "-o", "a.wav", "--time", 600, "--duration", 0.5, "--sound-precision", "single")
    assert 1e-3 < np.abs(kiln.samples("a.wav")[:, 0] - truth).max() < 0.5


def test_nan_is_silence_and_clipping_is_reported(kiln):
    kiln.write("a.metal", episode("1", "t < 0.25 ? 0.5 : t < 0.5 ? sqrt(-t) : 3"))
    message = kiln.run("render", "a.metal", "-o", "a.wav", "--duration", 1).stderr
    assert "0.25" in message and "0.5" in message and "clip" in message and "NaN" in message
    assert np.allclose(kiln.samples("a.wav")[[100, 15000, 30000], 0], [0.5, 0, 1], atol=1e-6)


def test_samples_are_averaged_in_linear_light(kiln):
    kiln.write("a.frag", "void main() { gl_FragColor = vec4(vec3(fract(gl_FragCoord.x) < 0.5), 1); }")
    assert np.abs(kiln.picture("a.frag", "--samples", 64)[..., 0] - srgb(0.5)).max() <= 1


def test_the_shutter_blurs_over_its_share_of_a_frame(kiln):
    kiln.write("a.metal", episode("float4(float3(u.time > 1.125), 1)"))
    picture = kiln.picture("a.metal", "--time", 1, "--fps", 1, "--shutter", 180, "--samples", 64)
    assert np.abs(picture[..., 0] - srgb(0.25)).max() <= 1


def test_a_loop_has_no_seam(kiln):
    kiln.write("a.metal", episode("float4(float3(u.time / 4), 1)"))
    kiln.run("render", "a.metal", "-o", "a.mkv", "--codec", "ffv1", "--size", "16x16", "--duration", 2, "--fps", 30,
             "--loop", 1)
    greys = kiln.frames("a.mkv")[:, 0, 0, 1]
    assert len(greys) == 60 and np.abs(greys - np.roll(greys, 1)).max() <= 6 and abs(greys[0] - 128) <= 2


def test_dither_keeps_the_mean_between_two_steps(kiln):
    kiln.write("a.metal", episode("float4(float3(100.25 / 255), 1)"))
    picture = kiln.picture("a.metal", "--dither", size="128x128")[..., 0]
    assert set(picture.ravel()) == {100, 101} and picture.mean() == pytest.approx(100.25, abs=0.02)


def test_tiles_do_not_show_in_derivatives(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.frag", "void main() { vec2 m = mod(floor(gl_FragCoord.xy), 14.0);\n"
                         "gl_FragColor = vec4(dFdx(m.x * m.x), dFdy(m.y * m.y), 0, 255) / 255.0; }")
    picture = kiln.picture("a.frag", size="40001x45")[::-1]
    slope = 2 * (np.arange(40001) // 2 * 2 % 14) + 1
    assert (picture[..., 0] == slope).all() and (picture[..., 1] == slope[:45, None]).all()


def test_a_million_turns_are_right_on_the_cpu_and_refused_where_they_would_be_cut(kiln):
    kiln.write("a.frag", "uniform int turns; void main() { uint x = uint(gl_FragCoord.x);\n"
                         "for (int i = 0; i < turns; ++i) x = x * 1664525u + 1013904223u;\n"
                         "gl_FragColor = vec4(float(x >> 24) / 255.0, 0, 0, 1); }")
    factor, term = 1, 0
    for _ in range(1_000_000):
        factor, term = factor * 1664525 % 2**32, (term * 1664525 + 1013904223) % 2**32
    truth = [(x * factor + term) % 2**32 >> 24 for x in range(16)]
    assert (kiln.picture("a.frag", "--set", "turns=1000000", "--device", "cpu")[..., 0] == truth).all()
    done = subprocess.run(kiln.command("render", "a.frag", "--set", "turns=1000000", "--size", "16x8", "--device",
                                       "vulkan",
                                       "-o", "v.png"), cwd=kiln.folder, capture_output=True, text=True)
    assert "a.frag:2" in done.stderr if done.returncode else (kiln.read_picture("v.png")[..., 0] == truth).all()


def test_a_terminal_gets_a_progress_bar(kiln):
    ours, theirs = pty.openpty()
    command = kiln.command("render", kiln.write("a.metal", GRADIENT), "-o", "a.y4m", "--size", "16x16", "--duration",
                           80000)
    process = subprocess.Popen(command, cwd=kiln.folder, stderr=theirs)
    shown = b""
    while b"left" not in shown:
        shown += os.read(ours, 4096)
    process.terminate()
    assert process.wait() != 0 and b"%" in shown and b"frames/s" in shown


@pytest.mark.parametrize("options, status, words", [
    ("--size 0x10", 2, "--size"), ("--size 99999x99999", 2, "65535"), ("--size 51x35", 2, "52x36"),
    ("--fps 0", 2, "--fps"), ("--fps 1e9", 2, "--fps"), ("--duration 0", 2, "--duration"),
    ("--duration 1e12", 2, "--duration"), ("--duration nan", 2, "--duration"),
    ("--set sped=1", 1, "did you mean 'speed'"),
    ("--set speed=1,2", 1, "takes 1 value"), ("--input x=a.png", 1, "no input"), ("--codec nonsense", 2, "nonsense"),
    ("--device vulkan:99", 1, "vulkan:99"), ("--audio missing.wav", 1, "missing.wav"),
])
def test_bad_options_leave_the_older_output(kiln, options, status, words):
    kiln.write("a.metal", episode("p.speed", head="// @param speed 1 0 2"))
    kiln.write("a.mp4", "older")
    usual = [word for pair in {"--size": "16x16",
                               "--duration": "0.1"}.items() if pair[0] not in options for word in pair]
    assert words in kiln.fails("render", "a.metal", "-o", "a.mp4", *usual, *options.split(), status=status)


@pytest.mark.parametrize("line, words", [
    ("speed", "expected @param"), ("speed fast 0 1", "must be a number"), ("speed 1 2 0", "exceeds its maximum"),
    ("speed 1 0", "two numbers"), ("speed 1 0 2\n// @param speed 1 0 2", "already declared"),
    ("2x 1 0 1", "expected @param"),
])
def test_bad_parameters(kiln, line, words):
    assert words in kiln.fails("render", kiln.write("a.metal", episode("1", head=f"// @param {line}")), "-o", "a.png")


def test_numbers_in_any_locale_and_values_out_of_range(kiln):
    kiln.write("a.metal", episode("float4(p.a, -p.b, p.c * 200, 1)",
                                  head="// @param a .2 0 1\n// @param b -0.6 -1 0\n// @param c 1e-3 0 1e-3"))
    done = kiln.run("render", "a.metal", "-o", "a.png", "--size", "2x2", "--set", "c=4e-3",
                    env={"LC_ALL": "de_DE.UTF-8"})
    assert "outside its range" in done.stderr and tuple(kiln.read_picture("a.png")[0, 0]) == (51, 153, 204, 255)


def test_an_endless_loop_is_an_error_on_its_line(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.metal",
               episode("spin(uv.x)", head="float spin(float x) {\n    while (x < 2) x = sin(x);\n    return x; }"))
    assert "a.metal:2: error: a loop is endless" in kiln.fails("render", "a.metal", "-o", "a.mp4")


@pytest.mark.parametrize("name", ["a.png", "a.exr", "a.jpg", "a.mp4", "a.y4m", "a.wav", "%d.png"])
def test_a_missing_folder_or_a_full_disk(kiln, name):
    kiln.write("a.metal", episode("float4(fract(sin(uv.xyx * 999 + uv.yxx * 77 + u.time) * 999), 1)", "sin(t * 999)"))
    assert "no folder" in kiln.fails("render", "a.metal", "-o", f"none/{name}")
    kiln.write(name.replace("%d", "0"), "older")
    message = kiln.fails("render", "a.metal", "-o", name, "--size", "512x512", "--duration", 0.4,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert "too large" in message.lower() or "limit" in message.lower(), message


def test_ffmpeg_missing_or_dying(kiln):
    kiln.write("a.metal", GRADIENT)
    kiln.write("a.mp4", "older")
    arguments = "render", "a.metal", "-o", "a.mp4", "--size", "640x360"
    assert "install" in kiln.fails(*arguments, env={"PATH": "/none"})
    kiln.write("bin/ffmpeg", "#!/bin/sh\necho out of cheese >&2\nexit 3\n").chmod(0o755)
    assert "out of cheese" in kiln.fails(*arguments, env={"PATH": str(kiln.folder / "bin")})


def test_without_vulkan_the_cpu_engine_serves(kiln):
    kiln.write("a.metal", GRADIENT)
    bare = {"VK_ICD_FILENAMES": "/none", "VK_DRIVER_FILES": "/none"}
    assert "mesa-vulkan-drivers" in kiln.fails("render", "a.metal", "-o", "a.png", "--device", "vulkan", env=bare)
    kiln.run("render", "a.metal", "-o", "a.png", "--device", "auto", env=bare)
    assert Image.open(kiln.folder / "a.png").size == (1920, 1080)
    assert kiln.run("devices", env=bare).stdout.startswith("cpu")


def test_ctrl_c_leaves_the_older_output(kiln_on_each_device):
    kiln = kiln_on_each_device
    kiln.write("a.metal", episode("float4(uv, 0, 1)"))
    kiln.write("a.mp4", "older")
    before = kiln.contents()
    process = subprocess.Popen(kiln.command("render", "a.metal", "-o", "a.mp4", "--size", "64x36", "--duration", 80000),
                               cwd=kiln.folder, env=kiln.environment, stderr=subprocess.PIPE, text=True)
    wait_for(lambda: sum(path.stat().st_size for path in kiln.folder.glob(".kiln-*")))
    process.send_signal(signal.SIGINT)
    assert without_compiling_notes(process.communicate()[1]) == "kiln: interrupted\n" and process.returncode == 130
    assert kiln.contents() == before


def test_help_and_version(kiln):
    assert kiln.run("--version").stdout.startswith("kiln 0.")
    assert "kiln render week.metal" in kiln.run("render", "--help").stdout
    assert "render" in kiln.fails("rendr", status=2)


def test_an_output_never_replaces_a_source_or_a_file_that_was_not_named(kiln):
    kiln.write("a.metal", GRADIENT)
    kiln.write("show.frag", "uniform sampler2D photo; void main() { gl_FragColor = texture2D(photo, vec2(0)); }")
    for name in "a.png", "a.wav":
        kiln.run("render", "a.metal", "--size", "4x4", "--duration", 0.1, "-o", name)
    for more in [], ["--job", "work"]:
        assert "its source" in kiln.fails("render", "show.frag", "--input", "photo=a.png", "-o", "./a.png", *more)
    assert "its source" in kiln.fails("render", "a.metal", "--audio", "a.wav", "-o", "a.wav")
    for _ in range(2):
        kiln.run("translate", "a.metal", "--to", "shadertoy", "-o", "toy.glsl")
    kiln.write("toy.sound.glsl", "// mine")
    assert "in the way" in kiln.fails("translate", "a.metal", "--to", "shadertoy", "-o", "toy.glsl")


@pytest.mark.parametrize("codec, name", [("av1", "a.mov"), ("prores", "a.mp4"), ("h264", "a.webm")])
def test_a_codec_that_its_container_cannot_hold_is_refused(kiln, codec, name):
    kiln.write("a.metal", GRADIENT)
    assert f"cannot hold {codec}" in kiln.fails("render", "a.metal", "--codec", codec, "-o", name, status=2)
