"""Pictures, videos and sounds as other programs write them, and what is left when a render is stopped."""
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from samples import BLOCKS, SHOW, shown

ORIENTATION = 274
# BLOCKS, in the formats that Pillow and ffmpeg cannot write. The HEIC and AVIF files are from libheif.
PICTURES = Path(__file__).parent / "pictures"


def refusal(kiln, name):
    return kiln.fails("render", kiln.write("a.frag", SHOW), "--input", f"photo={name}", "-o", "b.png")


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "tiff_adobe_deflate", "packbits"])
def test_tiff_with_alpha_and_a_resolution(kiln, compression):
    Image.fromarray(BLOCKS).save(kiln.folder / "a.tif", compression=compression, dpi=(300, 300))
    assert np.array_equal(shown(kiln, "a.tif"), BLOCKS)


@pytest.mark.parametrize("name, options", [
    ("a.tif", {"compression": "jpeg", "quality": 100}), ("a.TIFF", {"compression": "zstd"}), ("a.tga", {}),
    ("a.ppm", {}), ("a.bmp", {}), ("é 100%.jpg", {"quality": 100, "progressive": True})])
def test_pictures_that_pillow_writes(kiln, name, options):
    Image.fromarray(BLOCKS[..., :3]).save(kiln.folder / name, **options)
    assert np.abs(shown(kiln, name) - BLOCKS)[8::16, 16::32, :3].max() <= 2


@pytest.mark.parametrize("name, form", [("a.qoi", "rgba"), ("a.pam", "rgba64be"), ("a.tif", "rgba64le"),
                                        ("a.png", "rgba64be")])
def test_pictures_that_ffmpeg_writes(kiln, name, form):
    Image.fromarray(BLOCKS).save(kiln.folder / "blocks.png")
    kiln.ffmpeg("-i", "blocks.png", "-pix_fmt", form, name)
    assert np.abs(shown(kiln, name) - BLOCKS).max() <= 1


@pytest.mark.parametrize("name", ["blocks.heic", "blocks-rotated.heic", "blocks.avif", "blocks.svg"])
def test_pictures_that_are_kept_here(kiln, name):
    channels = 3 if "rotated" in name else 4
    assert np.abs(shown(kiln, PICTURES / name) - BLOCKS)[8::16, 16::32, :channels].max() <= 3


def test_radiance_keeps_light_above_white(kiln):
    kiln.write("a.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n" + bytes([128, 64, 32, 131]) * 4)
    kiln.write("a.frag", SHOW.replace("vUv); }", "vUv) * vec4(0.2, 0.2, 0.2, 1); }"))
    picture = kiln.picture("a.frag", "--input", "photo=a.hdr", "--read", "photo=raw")
    assert np.abs(picture[4, 4, :3] - np.array([4, 2, 1]) * 0.2 * 255).max() <= 1


@pytest.mark.parametrize("name, start, words", [
    ("a.jxl", b"\xff\x0a", "JPEG XL"), ("a.psd", b"8BPS", "Photoshop"), ("a.dng", b"II*\0", "raw file"),
    ("a.mp4", b"", "damaged")])
def test_an_unreadable_format_is_named_with_those_that_work(kiln, name, start, words):
    kiln.write(name, start + bytes(200))
    message = refusal(kiln, name)
    assert words in message and "HEIC" in message and "moov" not in message and "whitelist" not in message


@pytest.mark.parametrize("name, options", [("a.png", {}), ("a.webp", {"lossless": True}), ("a.gif", {})])
def test_an_animation_plays_and_repeats(kiln, name, options):
    first, *rest = (Image.new("RGB", (8, 8), (level, 0, 0)) for level in (50, 100, 150))
    first.save(kiln.folder / name, save_all=True, append_images=rest, duration=[100, 300, 100], **options)
    assert [shown(kiln, name, "--time", t)[4, 4, 0] for t in (0, 0.1, 0.39, 0.4, 0.5)] == [50, 100, 100, 150, 50]


def test_numbered_frames_advance_with_the_output(kiln):
    for number in 7, 8, 9:
        Image.new("RGB", (8, 8), (number * 20, 0, 0)).save(kiln.folder / f"f{number:03}.png")
    kiln.run("render", kiln.write("a.frag", SHOW), "--input", "photo=f%03d.png", "--size", "8x8", "--duration", "auto",
             "-o", "a.apng")
    assert list(kiln.frames("a.apng")[:, 4, 4, 0]) == [140, 160, 180]
    (kiln.folder / "f008.png").unlink()
    assert "'f008.png' is missing" in refusal(kiln, "f%03d.png")


@pytest.mark.parametrize("name, seconds", [("a.avi", 12), ("a.mp4", 150), ("a.mkv", 150)])
def test_every_time_shows_its_own_frame(kiln, name, seconds):
    """A long video is listed in stretches, and an AVI with reordered frames has no times of its own."""
    kiln.ffmpeg("-f", "lavfi", "-i", f"color=s=16x16:r=5:d={seconds},geq=lum=16+mod(N\\,50)*4:cb=128:cr=128",
                "-c:v", "libx264", "-qp", 1, "-g", 23, "-x264-params", "b-adapt=0:scenecut=0", name)
    for start, count in (1, 3), (seconds / 2 + 0.2, seconds * 3):
        kiln.run("render", kiln.write("a.frag", SHOW), "--input", f"photo={name}", "--size", "8x8", "--time", start,
                 "--duration", count / 5, "--fps", 5, "-o", "a.apng")
        numbers = (round(start * 5) + np.arange(count)) % (seconds * 5) % 50
        assert np.array_equal(np.round(kiln.frames("a.apng")[:, 4, 4, 1] * 219 / 255 / 4), numbers)


def test_mono_keeps_its_level_and_a_long_sound_its_place(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "aevalsrc=t/200:s=48000:d=100", "a.flac")
    kiln.run("render", kiln.write("a.frag", SHOW), "--audio", "a.flac", "--time", 80, "--duration", 1, "-o", "a.wav")
    assert np.abs(kiln.samples("a.wav") - (80 + np.arange(48000)[:, None] / 48000) / 200).max() < 1e-6


@pytest.mark.parametrize("share", [0.05, 0.6])
@pytest.mark.parametrize("name, options", [
    ("a.tif", {}), ("a.tif", {"compression": "tiff_lzw"}), ("a.jpg", {}), ("a.webp", {}), ("a.bmp", {})])
def test_picture_that_is_cut_short_is_refused_in_plain_words(kiln, name, options, share):
    noise = np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8)
    Image.fromarray(noise).save(kiln.folder / name, **options)
    data = (kiln.folder / name).read_bytes()
    kiln.write(name, data[:int(len(data) * share)])
    message = refusal(kiln, name)
    assert f"'{name}' is cut short" in message
    assert "@ 0x" not in message and "exit status" not in message


@pytest.mark.parametrize("name, options", [
    ("a.png", {}), ("a.tif", {}), ("a.webp", {"lossless": True}), ("a.jpg", {"quality": 100, "subsampling": 0})])
def test_every_orientation(kiln, name, options):
    turn = Image.Transpose
    ways_to_store = {2: turn.FLIP_LEFT_RIGHT, 3: turn.ROTATE_180, 4: turn.FLIP_TOP_BOTTOM, 5: turn.TRANSPOSE,
                     6: turn.ROTATE_90, 7: turn.TRANSVERSE, 8: turn.ROTATE_270}
    for orientation, way in ways_to_store.items():
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        Image.fromarray(BLOCKS[..., :3]).transpose(way).save(kiln.folder / name, exif=exif, **options)
        assert np.abs(shown(kiln, name) - BLOCKS)[..., :3].max() <= 2, orientation


@pytest.mark.parametrize("codec", ["libvpx", "libvpx-vp9"])
def test_webm_keeps_its_alpha(kiln, codec):
    Image.fromarray(BLOCKS).save(kiln.folder / "a.png")
    kiln.ffmpeg("-loop", "1", "-i", "a.png", "-t", "1", "-c:v", codec, "-auto-alt-ref", "0", "a.webm")
    kiln.ffmpeg("-i", "a.webm", "-c", "copy", "a.mkv")
    for name, moment in ("a.webm", 0), ("a.mkv", 0.5):
        assert np.abs(shown(kiln, name, "--time", moment)[8::16, 16::32, 3] - [[255, 255], [255, 128]]).max() <= 2


@pytest.mark.parametrize("name", ["a.ts", "a.mkv", "a.mp4"])
@pytest.mark.parametrize("start", [1, 11])
def test_seek_in_a_video_that_starts_after_its_sound(kiln, name, start):
    kiln.ffmpeg("-itsoffset", "0.2", "-f", "lavfi", "-i", "color=s=16x16:r=5:d=11.8,geq=lum=16+N*3:cb=128:cr=128",
                "-f", "lavfi", "-i", "sine=d=12", "-fps_mode", "passthrough", "-c:v", "libx264", "-qp", "0", "-g", "10",
                "-c:a", "aac", name)
    kiln.run("render", kiln.write("a.frag", SHOW), "--input", f"photo={name}", "--size", "8x8", "--time", start + 0.1,
             "--duration", 12 - start, "--fps", 5, "-o", "a.mov")
    assert np.array_equal(np.round(kiln.frames("a.mov")[:, 4, 4, 1] * 219 / 255 / 3), np.arange(start * 5 - 1, 59))


def test_sound_that_starts_after_its_video_in_a_transport_stream(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "color=s=16x16:d=1", "-itsoffset", "0.5", "-f", "lavfi", "-i", "sine=d=0.5",
                "a.ts")
    kiln.run("render", kiln.write("a.frag", SHOW), "--input", "photo=a.ts", "--size", "8x8", "--duration", 1,
             "-o", "a.mov")
    assert np.argmax(np.abs(kiln.samples("a.mov")[:, 0]) > 0.05) / 48000 == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_repeated_signal_does_not_skip_the_clean_up(kiln, ending):
    kiln.write("a.frag", "void main() { gl_FragColor = vec4(1); }")
    command = kiln.command("render", "a.frag", "--size", "64x32", "--duration", 5000, "-o", "a.mp4")
    with subprocess.Popen(command, cwd=kiln.folder, env=kiln.environment, stderr=subprocess.DEVNULL) as render:
        try:
            deadline = time.monotonic() + 60
            while not any(kiln.folder.glob(".kiln-*")):
                assert render.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            while render.poll() is None:
                assert time.monotonic() < deadline
                render.send_signal(ending)
                time.sleep(0.0002)
        finally:
            render.kill()
    assert render.returncode == 130
    assert [path.name for path in kiln.folder.iterdir()] == ["a.frag"]
