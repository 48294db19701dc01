"""The colours of inputs, against ffmpeg's zscale and Little CMS."""
import io
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms
from samples import SHOW, shown

PROFILES = Path("/usr/share/color/icc/ghostscript")
COLORS = np.random.default_rng(14).integers(20, 236, (4, 8, 3), np.uint8)
PATCHES = COLORS.repeat(8, 0).repeat(8, 1)
CENTRES = np.s_[4::8, 4::8, :3]


def encode(kiln, rgb, conversion, form, *options, name="a.mkv"):
    """Takes floats from 0 to 1. `conversion` is zscale's."""
    planes = rgb.astype(np.float32).transpose(2, 0, 1)[[1, 2, 0]].tobytes()
    kiln.ffmpeg("-f", "rawvideo", "-pix_fmt", "gbrpf32le", "-s", f"{rgb.shape[1]}x{rgb.shape[0]}", "-i", "-",
                "-vf", f"zscale=min=gbr:rin=full:{conversion},format={form}", "-c:v", "ffv1", *options, name,
                input=planes)


def through_zscale(kiln, conversion, size=(32, 64)):
    planes = kiln.decode("a.mkv", "-vf", f"zscale=m=gbr:r=full:{conversion},format=gbrpf32le", "-f", "rawvideo")
    return np.frombuffer(planes, np.float32).reshape(3, *size)[[2, 0, 1]].transpose(1, 2, 0).clip(0, 1) * 255


@pytest.mark.parametrize("matrix, levels, form", [
    ("709", "limited", "yuv420p"), ("709", "full", "yuv422p"), ("470bg", "limited", "yuv444p"),
    ("170m", "full", "yuv420p10le"), ("2020_ncl", "limited", "yuv422p12le")])
def test_matrix_and_range(kiln_on_each_device, matrix, levels, form):
    kiln = kiln_on_each_device
    encode(kiln, PATCHES / 255, f"pin=709:p=709:tin=709:t=709:m={matrix}:r={levels}", form)
    assert np.abs(shown(kiln, "a.mkv")[..., :3] - through_zscale(kiln, "f=bilinear")).max() <= 1


@pytest.mark.parametrize("site", ["left", "center", "topleft"])
def test_chroma_is_where_the_file_says(kiln, site):
    encode(kiln, PATCHES / 255, f"pin=709:p=709:tin=709:t=709:m=709:r=limited:c={site}", "yuv420p",
           "-chroma_sample_location", site)
    assert np.abs(shown(kiln, "a.mkv")[..., :3] - through_zscale(kiln, f"f=bilinear:cin={site}")).max() <= 1


@pytest.mark.parametrize("primaries", ["2020", "smpte432", "170m"])
def test_primaries(kiln, primaries):
    within_gamut = PATCHES * 0.5 + 100
    encode(kiln, within_gamut / 255, f"pin=709:p={primaries}:tin=709:t=709:m=709:r=limited", "yuv444p12le")
    assert np.abs(shown(kiln, "a.mkv")[..., :3] - within_gamut).max() <= 1
    assert np.abs(shown(kiln, "a.mkv", "--read", "photo=raw")[..., :3] - through_zscale(kiln, "f=point")).max() <= 1


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_keeps_midtones_and_rolls_off_highlights(kiln_on_each_device, transfer):
    kiln = kiln_on_each_device
    conversion = f"pin=709:p=2020:tin=linear:t={transfer}:npl=203:agamma=0:m=2020_ncl:r=limited"
    # zscale applies HLG's system gamma to each channel, and BT.2100 to luminance, so they agree on greys alone.
    midtones = (PATCHES if transfer == "smpte2084" else PATCHES[..., [0, 0, 0]]) * 0.85
    encode(kiln, (midtones / 255) ** 2.4, conversion, "yuv444p12le")
    assert np.abs(shown(kiln, "a.mkv")[..., :3] - midtones).max() <= 2

    encode(kiln, np.ones((32, 64, 3)) * np.linspace(0.5, 1000 / 203, 64)[:, None], conversion, "yuv444p12le")
    ramp = shown(kiln, "a.mkv")[16, :, 1]
    assert np.all(np.diff(ramp) >= 0) and ramp[-1] == 255 and ramp[32] < 253 and ramp[7] > 215


def test_hlg_by_the_formulas_of_bt2100(kiln):
    srgb_to_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    display = (PATCHES * 0.85 / 255) ** 2.4 @ srgb_to_2020.T * 203 / 1000
    scene = display * (display @ [0.2627, 0.6780, 0.0593])[..., None] ** (-0.2 / 1.2)
    signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), 0.17883277 * np.log(abs(12 * scene - 0.28466892)) + 0.559911)
    encode(kiln, signal, "pin=2020:p=2020:tin=arib-std-b67:t=arib-std-b67:m=2020_ncl:r=limited", "yuv444p12le")
    assert np.abs(shown(kiln, "a.mkv")[..., :3] - PATCHES * 0.85).max() <= 2


@pytest.mark.parametrize("size, matrix, named", [("1280x720", "bt709", "BT.709"), ("640x480", "bt601", "BT.601")])
def test_an_untagged_video_is_taken_as_players_take_it(kiln, size, matrix, named):
    kiln.ffmpeg("-f", "lavfi", "-i", f"color=0x28c83c:s={size}:d=0.04,format=rgb24", "-vf",
                f"scale=out_color_matrix={matrix}:flags=accurate_rnd,format=yuv420p", "a.y4m")
    result = kiln.run("render", kiln.write("a.frag", SHOW), "--input", "photo=a.y4m", "--size", "8x8", "-o", "a.png")
    assert np.abs(kiln.read_picture("a.png")[4, 4, :3] - (40, 200, 60)).max() <= 2 and named in result.stderr


def test_kilns_own_y4m_comes_back_as_it_went(kiln):
    Image.fromarray(PATCHES).save(kiln.folder / "a.png")
    kiln.run("apply", kiln.write("a.frag", SHOW), "a.png", "--duration", 0.1, "-o", "a.y4m")
    assert np.abs(shown(kiln, "a.y4m")[CENTRES] - COLORS).max() <= 2


def test_pixel_aspect_and_rotation_give_the_shown_size(kiln):
    Image.fromarray(PATCHES).save(kiln.folder / "a.png")
    kiln.ffmpeg("-i", "a.png", "-vf", "scale=48:32:flags=neighbor,setsar=4/3", "-c:v", "png", "a.mov")
    # A quarter turn clockwise, in the track's matrix.
    data = kiln.folder.joinpath("a.mov").read_bytes()
    at = data.index(b"tkhd") + 44
    kiln.write("turned.mov", data[:at] + struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0) + data[at + 20:])
    for name, colors in ("a.mov", COLORS), ("turned.mov", np.rot90(COLORS, -1)):
        kiln.run("apply", kiln.write("a.frag", SHOW), name, "-o", "b.png")
        assert np.abs(kiln.read_picture("b.png")[CENTRES] - colors).max() <= 1


@pytest.mark.parametrize("name, mode, profile, options", [
    ("a.png", "RGB", "a98.icc", {}), ("a.jpg", "RGB", "rommrgb.icc", {}), ("a.tif", "RGB", "a98.icc", {}),
    ("a.webp", "RGB", "a98.icc", {"lossless": True}), ("a.png", "L", "sgray.icc", {}),
    ("a.jpg", "CMYK", "default_cmyk.icc", {}), ("a.tif", "CMYK", "default_cmyk.icc", {})])
def test_a_profile_is_applied(kiln, name, mode, profile, options):
    profile = (PROFILES / profile).read_bytes()
    Image.fromarray(PATCHES).convert(mode).save(kiln.folder / name, icc_profile=profile, **options)
    stored = Image.open(kiln.folder / name)
    truth = ImageCms.profileToProfile(stored, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB")
    assert np.abs(shown(kiln, name)[..., :3] - np.asarray(truth)).max() <= 1
    if mode == "RGB":
        assert np.abs(np.asarray(truth, int) - np.asarray(stored)).max() > 10
        assert np.array_equal(shown(kiln, name, "--read", "photo=raw")[..., :3], stored)


@pytest.mark.parametrize("mode, options, words", [
    ("CMYK", {}, "approximate"), ("RGB", {"icc_profile": bytes(200)}, "damaged")])
def test_a_missing_or_damaged_profile_is_reported(kiln, mode, options, words):
    Image.fromarray(PATCHES).convert(mode).save(kiln.folder / "a.tif", **options)
    assert words in kiln.run("apply", kiln.write("a.frag", SHOW), "a.tif", "-o", "b.png").stderr
    assert np.abs(kiln.read_picture("b.png")[..., :3] - PATCHES).max() <= 1
