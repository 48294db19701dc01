"""`kiln apply`, judged by ffprobe and Pillow."""
import numpy as np
import pytest
from PIL import Image
from samples import BLOCKS, SHOW, decibels

INVERT = SHOW.replace("texture2D(photo, vUv)", "abs(vec4(1, 1, 1, 0) - texture2D(photo, vUv))")


def noise(width, height, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def save(kiln, name, pixels, **options):
    Image.fromarray(pixels).save(kiln.write(name, b""), **options)


def clip(kiln, name, *options):
    kiln.ffmpeg("-f", "lavfi", "-i", "color=s=48x32:r=24000/1001,geq=lum=16+N*3:cb=128:cr=128,trim=end_frame=60",
                "-f", "lavfi", "-i", "sine=d=2.5025:r=48000,pan=stereo|c0=c0|c1=c0", *options, name)


@pytest.mark.parametrize("name, codec", [("a.mp4", "libx264"), ("a.MOV", "libx264"), ("a.mkv", "ffv1"),
                                         ("a.webm", "libvpx-vp9")])
def test_a_clip_keeps_its_size_rate_length_sound_and_format(kiln, name, codec):
    # With Opus, ffmpeg 5.1 would write a file whose sound is 7 ms early.
    clip(kiln, name, "-c:v", codec, *(["-c:a", "libvorbis"] if name == "a.webm" else []))
    kiln.run("apply", kiln.write("a.frag", INVERT), name, "-o", "out")
    before, after = kiln.probe(name)["video"], kiln.probe(f"out/{name}")["video"]
    for fact in "width", "height", "r_frame_rate", "nb_read_frames", "codec_name":
        assert after[fact] == before[fact]
    assert np.abs(255 - kiln.frames(name) - kiln.frames(f"out/{name}"))[..., :3].max() <= 3
    assert decibels(kiln.samples(name), kiln.samples(f"out/{name}")[:110_000]) > 20


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.ts"])
def test_sound_stays_with_its_frame_where_the_encoder_has_delayed_it(kiln, name):
    kiln.ffmpeg("-f", "lavfi", "-i", "color=s=16x16:r=25:d=1,geq=lum=if(eq(N\\,10)\\,235\\,16):cb=128:cr=128",
                "-f", "lavfi", "-i", "aevalsrc=gte(t\\,0.4)*0.5:s=48000:d=1", name)
    kiln.run("apply", kiln.write("a.frag", SHOW), name, "-o", "b.mov")
    assert list(kiln.frames("b.mov")[:, 8, 8, 0] > 128) == [number == 10 for number in range(25)]
    assert np.argmax(kiln.samples("b.mov")[:, 0] > 0.25) / 48000 == pytest.approx(0.4, abs=0.002)


def test_options_override_the_input(kiln):
    clip(kiln, "a.mp4")
    kiln.run("apply", kiln.write("a.frag", SHOW), "a.mp4", "--size", "16x8", "--fps", 10, "--time", 0.5, "-o", "b.mp4")
    video = kiln.probe("b.mp4")["video"]
    assert (video["width"], video["r_frame_rate"], video["nb_read_frames"]) == (16, "10/1", "20")


def test_render_keeps_its_defaults_unless_the_duration_is_auto(kiln):
    clip(kiln, "a.mp4")
    for options, frames in ([], "600"), (["--duration", "auto"], "150"):
        kiln.run("render", kiln.write("a.frag", SHOW), "--input", "photo=a.mp4", "--size", "8x8", *options,
                 "-o", "b.mp4")
        assert kiln.probe("b.mp4")["video"]["nb_read_frames"] == frames
    assert "needs a video or a sound" in kiln.fails("render", "a.frag", "--duration", "auto", "-o", "c.mp4", status=2)


def test_a_folder_of_photos_of_many_sizes(kiln_on_each_device):
    kiln = kiln_on_each_device
    photos = {f"é {i}.{['png', 'PNG', 'tif', 'bmp'][i % 4]}": noise(5 + 7 * i, 40 - 3 * i, i) for i in range(12)}
    for name, pixels in photos.items():
        save(kiln, f"in/{name}", pixels)
    kiln.write("in/notes.txt", "")
    assert "notes.txt" in kiln.run("apply", kiln.write("a.frag", INVERT), "in", "-o", "out").stderr
    assert len(list((kiln.folder / "out").iterdir())) == len(photos)
    for name, pixels in photos.items():
        result = name if name.endswith("PNG") else name[:-3] + "png"
        assert np.array_equal(kiln.read_picture(f"out/{result}")[..., :3], 255 - pixels)


@pytest.mark.parametrize("name, source", [
    ("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at / iResolution.xy); }"),
    ("a.metal", "#include <SwiftUI/SwiftUI_Metal.h>\n"
                "[[stitchable]] half4 same(float2 at, SwiftUI::Layer layer) { return layer.sample(at); }"),
    ("a.metal", "[[stitchable]] half4 same(float2 at, half4 color) { return color; }"),
    ("a.metal", "#include <metal_stdlib>\nusing namespace metal;\n"
                "kernel void same(texture2d<float> a, texture2d<float, "
                "access::write> b, uint2 at [[thread_position_in_grid]]) { b.write(a.read(at), at); }"),
    ("a.fs", '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/\n'
             "void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }")])
def test_a_filter_that_does_nothing_changes_nothing_in_any_dialect(kiln, name, source):
    save(kiln, "a.png", noise(37, 21))
    kiln.run("apply", kiln.write(name, source), "a.png", "-o", "b.png")
    assert np.array_equal(kiln.read_picture("b.png"), kiln.read_picture("a.png"))


def test_numbered_frames_keep_their_numbers(kiln):
    for number in 1001, 1002, 1003:
        save(kiln, f"in/{number}.png", noise(8, 6, number))
    kiln.run("apply", kiln.write("a.frag", INVERT), "in/%d.png", "-o", "out")
    assert sorted(path.name for path in (kiln.folder / "out").iterdir()) == ["1001.png", "1002.png", "1003.png"]
    assert np.array_equal(kiln.read_picture("out/1003.png")[..., :3], 255 - noise(8, 6, 1003))


def test_an_animation_stays_one_and_keeps_its_alpha(kiln):
    frames = [Image.fromarray(np.roll(BLOCKS, 32 * i, 1)) for i in range(4)]
    frames[0].save(kiln.folder / "a.png", save_all=True, append_images=frames[1:], duration=125)
    kiln.run("apply", kiln.write("a.frag", SHOW), "a.png", "-o", "b.png")
    assert np.array_equal(kiln.frames("b.png"), np.array([np.asarray(frame) for frame in frames]))
    assert Image.open(kiln.folder / "b.png").info["duration"] == 125


def test_a_bad_photo_is_reported_and_the_rest_are_done(kiln):
    for name in "a.jpg", "b.jpg", "c.jpg":
        save(kiln, name, noise(64, 64))
    kiln.write("b.jpg", (kiln.folder / "b.jpg").read_bytes()[:900])
    kiln.write("a.frag", SHOW)
    message = kiln.run("apply", "a.frag", "a.jpg", "b.jpg", "c.jpg", "d.jpg", "-o", "out", status=1).stderr
    assert "'b.jpg' is cut short" in message and "'d.jpg'" in message and "2 of 4" in message
    assert sorted(path.name for path in (kiln.folder / "out").iterdir()) == ["a.jpg", "c.jpg"]


@pytest.mark.parametrize("arguments, status, words", [
    ("a.png -o a.png", 1, "replace its source"), ("a.png b/a.png -o .", 1, "replace its source"),
    ("a.png -o link", 1, "replace its source"), ("f%d.png -o f%01d.png", 1, "replace its source"),
    ("a.png b/a.png -o out", 1, "would both become"), ("a.png a.tif -o out", 1, "would both become"),
    ("a.png a.tif -o c.png", 2, "need a folder"), ("a.png --format jpg -o c.png", 2, "--format")])
def test_no_output_replaces_an_input_or_another_output(kiln, arguments, status, words):
    for name in "a.png", "a.tif", "b/a.png", "f0.png":
        save(kiln, name, noise(4, 4))
    (kiln.folder / "link").symlink_to(".")
    assert words in kiln.fails("apply", kiln.write("a.frag", INVERT), *arguments.split(), status=status)


def test_a_shader_that_reads_no_picture_is_refused(kiln):
    save(kiln, "a.png", noise(4, 4))
    kiln.write("a.frag", "void main() { gl_FragColor = vec4(1); }")
    assert "reads no picture" in kiln.fails("apply", "a.frag", "a.png", "-o", "b.png")
