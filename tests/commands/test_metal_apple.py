"""Core Image kernels, Apple's headers, and previews as on a phone."""
import json

import numpy as np
import pytest
from desktop import wait_for
from PIL import Image

SIZE_BUTTON, INPUT_SIZE = (272, 22), (340, 135)
HEAD = "#include <metal_stdlib>\nusing namespace metal;\n"
KERNELS = HEAD + """#include <CoreImage/CoreImage.h>
extern "C" { namespace coreimage {
float4 dimmed(sample_t color) { return float4(color.rgb * 0.5, color.a); }
float4 dim(sample_t color) { return dimmed(color); }
float4 add(sample_t above, sample_t below, float share) { return mix(below, above, share); }
float2 lift(destination here) { return here.coord() - float2(0, 2); }
} }
[[stitchable]] half4 mirror(coreimage::sampler_h source, coreimage::destination here) {
    return source.sample(source.transform(float2(source.extent().z - here.coord().x, here.coord().y)));
}"""


def linear(levels):
    share = levels / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


def encoded(light):
    return 255 * np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


@pytest.fixture
def noise(kiln):
    levels = np.random.default_rng(1).integers(0, 256, (8, 16, 3))
    Image.fromarray(levels.astype(np.uint8)).save(kiln.folder / "noise.png")
    return levels


def test_core_image_kernels_work_in_linear_light_from_the_bottom_left(kiln, noise):
    kiln.write("a.metal", KERNELS)
    Image.new("RGB", (16, 8), "white").save(kiln.folder / "white.png")
    entries = json.loads(kiln.run("check", "--json", "a.metal").stdout)["entries"]
    assert [entry["kind"] for entry in entries] == ["ci-color", "ci-blend", "ci-warp", "ci-general"]

    def drawn(entry, *inputs):
        return kiln.picture("a.metal", "--entry", entry, *inputs)
    assert np.abs(drawn("dim", "--input", "color=noise.png")[..., :3] - encoded(linear(noise) / 2)).max() <= 1
    blend = drawn("add", "--input", "above=noise.png", "--input", "below=white.png", "--set", "share=0.75")
    assert np.abs(blend[..., :3] - encoded(linear(noise) * 0.75 + 0.25)).max() <= 1
    lifted = drawn("lift", "--input", "image=noise.png")
    assert np.abs(lifted[:6, :, :3] - noise[2:]).max() <= 1 and (lifted[6:, :, 3] == 0).all()
    assert np.abs(drawn("mirror", "--input", "source=noise.png")[..., :3] - noise[:, ::-1]).max() <= 1
    kiln.run("check", "--xcode", "a.metal")


@pytest.mark.parametrize("declaration", [
    "#if __has_include(<SwiftUI/SwiftUI_Metal.h>)\n#include <SwiftUI/SwiftUI_Metal.h>\n#else\n#error\n#endif\n",
    """namespace SwiftUI { struct Layer { texture2d<half> tex; float2 info[5];
        half4 sample(float2 p) const {
            p = clamp(p.x * info[0] + p.y * info[1] + info[2], info[3], info[4]);
            return tex.sample(sampler(filter::linear), p);
        } }; }\n"""], ids=["found", "declared"])
def test_the_layer_comes_from_the_header_or_from_the_file(kiln, noise, declaration):
    effect = "[[stitchable]] half4 f(float2 p, SwiftUI::Layer l) { return l.sample(p); }"
    kiln.write("a.metal", HEAD + declaration + effect)
    assert np.abs(kiln.picture("a.metal", "--scale", 2, "--input", "layer=noise.png")[..., :3] - noise).max() <= 1


def test_untyped_data_comes_with_its_size_in_bytes(kiln):
    kiln.write("a.metal", HEAD + """struct Stop { float3 color; float at; };
        [[stitchable]] half4 f(float2 p, device const void* data, int size) {
            return half4(size / 255.0, static_cast<device const Stop*>(data)[3].at, 0, 1);
        }""")
    assert kiln.picture("a.metal", "--set", "data.3.at=0.2")[0, 0].tolist() == [4 * 32, 51, 0, 255]


def test_the_rest_of_the_library(kiln):
    checks = [
        "Second == 1", "isnan(numeric_limits<float>::quiet_NaN())", "FLT_MAX_EXP == 128 && HALF_MANT_DIG == 11",
        "numeric_limits<half>::denorm_min() == 0x1p-24", "numeric_limits<short>::digits == 15",
        "madsat(n, 3, 4) == 10 && madsat(n, -3, 4) == -2", "madsat(n, INT_MAX, -INT_MAX) == INT_MAX",
        "madsat(n, INT_MAX, 0) == INT_MAX && madsat(-n, INT_MAX, 0) == INT_MIN",
        "madsat(uint(n), 0x7fffffffu, 2u) == UINT_MAX && madsat(uint(n), 5u, 2u) == 12",
        "pack_float_to_unorm565(float3(1, 0, n)) == 0xf81f", "unpack_unorm565_to_float(0x07e0).y == 1",
        "pack_float_to_unorm10a2(float4(0, n, 0, 1)) == 0xc00ffc00",
        "pack_float_to_srgb_unorm4x8(float4(0.5, 0, 1, 0.2)) == 0x33ff00bc",
        "abs(unpack_unorm4x8_srgb_to_float(0x80).x - 0.21586) < 1e-4"]
    kiln.write("a.metal", HEAD + f"""
        #define NS_ENUM(type, name) enum name : type name; enum name : type
        typedef NS_ENUM(metal::int32_t, Index) {{ First, Second }};
        [[stitchable]] half4 f(float2 p) {{
            int n = 2 + p.y / 2;
            bool holds[] = {{{", ".join(checks)}}};
            return holds[int(p.x)];
        }}""")
    row = kiln.picture("a.metal", size=f"{len(checks)}x1")[0, :, 0]
    assert [check for check, level in zip(checks, row) if level != 255] == []


def test_a_missing_parameter_says_which_line_to_add(kiln):
    kiln.write("a.metal", "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return p.bend; }")
    assert "// @param bend" in kiln.fails("check", "a.metal")


def test_a_texture_named_music_follows_the_soundtrack(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "sine=2756:d=2", "tone.wav")
    kiln.write("a.metal", HEAD + """fragment float4 f(float4 p [[position]], texture2d<float> music) {
        return float4(music.read(uint2(p.x, 0)).rrr, 1); }""")
    spectrum = kiln.picture("a.metal", "--audio", "tone.wav", "--time", 1, size="512x1")[0, :, 0]
    assert spectrum.argmax() == round(2756 / 44100 * 2048) and np.median(spectrum) == 0


def test_a_screen_brings_its_scale(kiln):
    kiln.write("a.metal", "[[stitchable]] half4 f(float2 p, float2 size) { return half4(half2(size / 1020), 0, 1); }")
    picture = kiln.picture("a.metal", size="iphone-se")
    assert picture.shape == (1334, 750, 4) and picture[0, 0, :2].tolist() == [round(375 / 4), round(667 / 4)]
    kiln.run("render", "a.metal", "--scale", 5, "--size", "iphone-se", "-o", "b.png")
    assert kiln.read_picture("b.png")[0, 0, 1] == round(1334 / 20)
    assert "did you mean 'iphone'" in kiln.fails("render", "a.metal", "--size", "iphon", "-o", "c.png", status=2)


def test_samples_beyond_the_offset_are_transparent(kiln, noise):
    kiln.write("a.metal", "[[stitchable]] float2 f(float2 p) { return float2(16 - p.x, p.y); }")
    picture = kiln.picture("a.metal", "--input", "layer=noise.png", "--max-sample-offset", "5,0")
    assert picture[0, :, 3].tolist() == [0] * 5 + [255] * 6 + [0] * 5
    assert np.abs(picture[:, 5:11, :3] - noise[:, 10:4:-1]).max() <= 1


def test_live_warns_of_xcode_and_takes_the_size_of_an_input(kiln, open_window):
    Image.new("RGB", (300, 600), "red").save(kiln.folder / "tall.png")
    kiln.write("a.metal", "const float gain = 1;\n[[stitchable]] half4 f(float2 p, half4 c) { return c * gain; }")
    window = open_window("live", "a.metal", "--input", "layer=tall.png")
    wait_for(lambda: "a.metal:1:13: warning: in Xcode, a variable outside a function" in window.messages())
    wait_for(lambda: window.pixel(100, 300)[0] == 255)
    window.click(*SIZE_BUTTON)
    window.catch_up()
    window.click(*INPUT_SIZE)
    wait_for(lambda: window.pixel(100, 300)[0] < 100 and window.pixel(480, 300)[0] == 255)
