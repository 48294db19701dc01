"""Pictures and videos as other programs write them, and what is left when a render is stopped."""
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

SHOW = "uniform sampler2D photo; varying vec2 vUv; void main() { gl_FragColor = texture2D(photo, vUv); }"
BLOCKS = np.kron(np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (51, 102, 153, 128)]]),
                 np.ones((16, 32, 1))).astype(np.uint8)
ORIENTATION = 274


def ffmpeg(kiln, *arguments):
    subprocess.run(["ffmpeg", "-v", "error", *arguments], cwd=kiln.folder, check=True)


def shown(kiln, name, *options):
    return kiln.picture(kiln.write("a.frag", SHOW), "--input", f"photo={name}", *options, size="64x32")


def refusal(kiln, name):
    return kiln.fails("render", kiln.write("a.frag", SHOW), "--input", f"photo={name}", "-o", "b.png")


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "tiff_adobe_deflate", "packbits"])
def test_tiff_with_alpha_and_a_resolution(kiln, compression):
    Image.fromarray(BLOCKS).save(kiln.folder / "a.tif", compression=compression, dpi=(300, 300))
    assert np.array_equal(shown(kiln, "a.tif"), BLOCKS)


def test_tiff_that_would_come_out_blank_is_refused(kiln):
    Image.fromarray(BLOCKS[..., :3]).save(kiln.folder / "a.tif", compression="jpeg")
    assert "JPEG compression" in refusal(kiln, "a.tif")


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
    ffmpeg(kiln, "-loop", "1", "-i", "a.png", "-t", "1", "-c:v", codec, "-auto-alt-ref", "0", "a.webm")
    ffmpeg(kiln, "-i", "a.webm", "-c", "copy", "a.mkv")
    for name, moment in ("a.webm", 0), ("a.mkv", 0.5):
        assert np.abs(shown(kiln, name, "--time", moment)[8::16, 16::32, 3] - [[255, 255], [255, 128]]).max() <= 2


@pytest.mark.parametrize("name", ["a.ts", "a.mkv", "a.mp4"])
@pytest.mark.parametrize("start", [1, 11])
def test_seek_in_a_video_that_starts_after_its_sound(kiln, name, start):
    ffmpeg(kiln, "-itsoffset", "0.2", "-f", "lavfi", "-i", "color=s=16x16:r=5:d=11.8,geq=lum=16+N*3:cb=128:cr=128",
           "-f", "lavfi", "-i", "sine=d=12", "-fps_mode", "passthrough", "-c:v", "libx264", "-qp", "0", "-g", "10",
           "-c:a", "aac", name)
    kiln.run("render", kiln.write("a.frag", SHOW), "--input", f"photo={name}", "--size", "8x8", "--time", start + 0.1,
             "--duration", 12 - start, "--fps", 5, "-o", "a.mov")
    assert np.array_equal(np.round(kiln.frames("a.mov")[:, 4, 4, 1] * 219 / 255 / 3), np.arange(start * 5 - 1, 59))


def test_sound_that_starts_after_its_video_in_a_transport_stream(kiln):
    ffmpeg(kiln, "-f", "lavfi", "-i", "color=s=16x16:d=1", "-itsoffset", "0.5", "-f", "lavfi", "-i", "sine=d=0.5",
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
