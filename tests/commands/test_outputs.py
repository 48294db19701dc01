"""Animations, deep and transparent video, and videos that are encoded in pieces."""
import json
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence
from samples import EPISODE, decibels

MOVING = """uniform float u_time; varying vec2 vUv;
void main() { gl_FragColor = vec4(vUv, fract(u_time), vUv.x < 0.5 ? 1.0 : 0.0); }"""


def pillow_frames(path):
    pairs = [(np.asarray(frame.convert("RGBA"), int), frame.info["duration"])
             for frame in ImageSequence.Iterator(Image.open(path))]
    return np.array([pixels for pixels, _ in pairs]), [duration for _, duration in pairs]


def packets(kiln, name, stream):
    command = ["ffprobe", "-v", "error", "-select_streams", stream, "-show_entries", "packet=pts_time", "-of", "json"]
    listed = json.loads(subprocess.check_output([*command, name], cwd=kiln.folder))["packets"]
    return sorted(float(packet["pts_time"]) for packet in listed)


@pytest.mark.parametrize("name, options, error", [
    ("a.apng", [], 0), ("a.webp", [], 2), ("a.webp", ["--quality", 100], 0), ("a.gif", ["--alpha"], 3)])
def test_an_animation_has_every_frame_its_alpha_and_its_length(kiln, name, options, error):
    render = ["render", kiln.write("a.frag", MOVING), "--size", "64x48", "--fps", 30, "--duration", 0.9]
    kiln.run(*render, "-o", "f%02d.png")
    kiln.run(*render, *options, "-o", name)
    truth = np.array([kiln.read_picture(f"f{number:02}.png") for number in range(27)])
    frames, durations = pillow_frames(kiln.folder / name)
    assert np.array_equal(frames[..., 3], truth[..., 3])
    assert np.abs(frames - truth)[:, :, :32].mean() <= error
    assert sum(durations) == pytest.approx(900)
    assert Image.open(kiln.folder / name).info["loop"] == 0


def test_a_gif_of_few_colours_is_exact_where_only_part_of_it_changes(kiln):
    kiln.write("a.frag", """uniform float u_time;
        void main() { gl_FragColor = vec4(floor(gl_FragCoord.xy / 8.0) / 8.0,
                                          distance(gl_FragCoord.xy, vec2(min(u_time, 0.5) * 70.0, 20)) < 6.0, 1); }""")
    render = ["render", "a.frag", "--size", "64x48", "--fps", 10, "--duration", 0.8]
    kiln.run(*render, "-o", "a.gif")
    kiln.run(*render, "-o", "a.apng")
    assert np.array_equal(kiln.frames("a.gif"), kiln.frames("a.apng"))


@pytest.mark.parametrize("colors", [1, 2, 4, 16, 127, 256])
def test_a_gif_of_noise_fills_its_code_table_and_is_exact(kiln, colors):
    noise = np.random.default_rng(colors).integers(0, colors, (300, 400), np.uint8)
    Image.fromarray(noise).save(kiln.folder / "noise.png")
    kiln.write("a.frag", """uniform sampler2D photo; varying vec2 vUv;
        void main() { gl_FragColor = texture2D(photo, vUv); }""")
    kiln.run("render", "a.frag", "--input", "photo=noise.png", "--size", "400x300", "--duration", 0.02, "-o", "a.gif")
    assert np.array_equal(Image.open(kiln.folder / "a.gif").convert("L"), noise)
    assert np.array_equal(kiln.frames("a.gif")[0, :, :, 0], noise)


@pytest.mark.parametrize("encoders", [1, 2])
def test_a_webm_has_alpha_only_when_asked(kiln, encoders):
    render = ["render", kiln.write("a.frag", MOVING), "--size", "32x16", "--duration", 3, "--encoders", encoders]
    for options, right in ([], 255), (["--alpha"], 0):
        kiln.run(*render, *options, "-o", "a.webm")
        kiln.ffmpeg("-c:v", "libvpx-vp9", "-i", "a.webm", "-c:v", "png", "a.mov")
        assert np.abs(kiln.frames("a.mov")[:, 8, 4::24, 3] - np.tile([255, right], (180, 1))).max() <= 2


@pytest.mark.parametrize("codec", ["h265", "av1", "vp9", "ffv1"])
def test_ten_bits_hold_a_shallow_gradient(kiln_on_each_device, codec):
    kiln = kiln_on_each_device
    kiln.write("a.frag", "varying vec2 vUv; void main() { gl_FragColor = vec4(vec3(0.2 + 0.04 * vUv.x), 1); }")
    options = [] if codec == "ffv1" else ["--crf", 1]
    kiln.run("render", "a.frag", "--size", "128x64", "--duration", 0.05, "--codec", codec, "--depth", 10, *options,
             "-o", "a.mkv")
    assert kiln.probe("a.mkv")["video"]["pix_fmt"] == "yuv420p10le"
    luma = np.frombuffer(kiln.decode("a.mkv", "-f", "rawvideo"), np.uint16)[:128]
    # Steps of eight bits would be 1 off on average.
    assert np.abs(luma - (64 + 876 * (0.2 + 0.04 * (np.arange(128) + 0.5) / 128))).mean() < 0.6


@pytest.mark.parametrize("options, words", [
    ("--depth 10 -o a.mp4", "h265"), ("--depth 10 -o a.png", "--depth 16"), ("--alpha -o a.mp4", ".webm"),
    ("--alpha -o a.jpg", ".png"), ("--alpha --depth 10 -o a.webm", "not both")])
def test_depth_and_alpha_are_refused_where_they_cannot_be_kept(kiln, options, words):
    assert words in kiln.fails("render", kiln.write("a.frag", MOVING), *options.split(), status=2)


@pytest.mark.parametrize("name, fps", [
    ("a.mp4", "30000/1001"), ("a.mkv", "60"), ("a.webm", "24000/1001"), ("a.mov", "60")])
def test_a_video_in_pieces_has_the_times_pictures_and_sound_of_a_whole_one(kiln_on_each_device, name, fps):
    kiln = kiln_on_each_device
    render = ["render", kiln.write("a.metal", EPISODE), "--size", "32x16", "--fps", fps, "--duration", 18]
    kiln.run(*render, "--encoders", 1, "-o", "whole-" + name)
    kiln.run(*render, "--encoders", 3, "-o", name)
    assert {path.name for path in kiln.folder.iterdir()} == {"a.metal", name, "whole-" + name}
    for stream in "v", "a":
        # Matroska counts milliseconds.
        assert packets(kiln, name, stream) == pytest.approx(packets(kiln, "whole-" + name, stream), abs=0.0011)
    difference = np.abs(kiln.frames(name) - kiln.frames("whole-" + name))
    assert difference.mean((1, 2, 3)).max() < 4
    assert decibels(kiln.samples("whole-" + name), kiln.samples(name)) > 60
    whole, joined = (kiln.probe(one)["video"] for one in ("whole-" + name, name))
    for fact in "color_space", "color_range", "color_transfer", "color_primaries", "r_frame_rate", "pix_fmt":
        assert joined.get(fact) == whole.get(fact)


def test_a_piece_that_fails_leaves_the_older_output(kiln):
    kiln.write("a.frag", "uniform float u_time; void main() { float x = 0.0; while (u_time > 7.0 && x >= 0.0) x += 1.0;"
                         "gl_FragColor = vec4(x); }")
    kiln.write("a.mp4", "older")
    assert "a.frag:1" in kiln.fails("render", "a.frag", "--size", "8x8", "--encoders", 3, "-o", "a.mp4")
