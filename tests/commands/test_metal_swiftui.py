"""The four kinds of SwiftUI effect, and the arguments that Swift would pass."""
import json

import numpy as np
import pytest
from PIL import Image

HEADER = "#include <metal_stdlib>\n#include <SwiftUI/SwiftUI_Metal.h>\nusing namespace metal;\n"


def effect(kiln, code):
    return kiln.write("effect.metal", HEADER + code)


@pytest.fixture
def layer(kiln):
    """Noise, with every degree of transparency."""
    pixels = np.random.default_rng(1).integers(1, 256, (8, 16, 4), dtype=np.uint8)
    Image.fromarray(pixels).save(kiln.folder / "layer.png")
    return pixels.astype(int)


def test_premultiplied_fill_is_saved_straight(kiln):
    source = effect(kiln, "[[stitchable]] half4 f(float2 p) { return half4(0.25, 0.1, 0, 0.5); }")
    assert np.abs(kiln.picture(source) - [128, 51, 0, 128]).max() <= 1


@pytest.mark.parametrize("code", [
    "half4 f(float2 p, SwiftUI::Layer layer) { return layer.sample(p); }",
    "float2 f(float2 p) { return p; }",
    "half4 f(float2 p, half4 color) { return color; }",
])
@pytest.mark.parametrize("scale", [1, 2])
def test_identity_returns_its_input(kiln, layer, code, scale):
    picture = kiln.picture(effect(kiln, "[[stitchable]] " + code), "--input", "layer=layer.png", "--scale", scale)
    assert np.abs(picture - layer).max() <= 1


@pytest.mark.parametrize("read", [
    "layer.tex.read(uint2(p * 2))",
    "layer.tex.sample(sampler(filter::linear), p * 2 / float2(layer.tex.get_width(), layer.tex.get_height()))",
])
def test_a_layers_own_texture_is_in_pixels(kiln, layer, read):
    source = effect(kiln, f"[[stitchable]] half4 f(float2 p, SwiftUI::Layer layer) {{ return {read}; }}")
    assert np.abs(kiln.picture(source, "--input", "layer=layer.png", "--scale", 2) - layer).max() <= 1


def test_comments_on_arguments_give_ranges(kiln):
    source = effect(kiln, """[[stitchable]] half4 f(float2 p,
        float gap,     // 0-0.25: grout
        float amount,  // From -1...1
        float depth,   // 10-20% of x1-2
        float a, float b, // 4 to 60
        float c = 9    // 0 to 2
    ) { return half4(gap + amount + depth + a + b + c); }""")
    parameters = json.loads(kiln.run("check", "--json", source).stdout)["entries"][0]["parameters"]
    assert [(each["default"], each.get("min"), each.get("max")) for each in parameters] == [
        (0.125, 0, 0.25), (0.5, -1, 1), (1, None, None), (1, None, None), (1, None, None), (9, None, None)]
    assert parameters[0]["description"] == "0-0.25: grout"


def test_distortion_moves_in_points_and_is_clear_outside(kiln, layer):
    source = effect(kiln, "[[stitchable]] float2 f(float2 p) { return p + float2(2, 1); }")
    picture = kiln.picture(source, "--input", "layer=layer.png", "--scale", 2)
    assert np.abs(picture[:-2, :-4] - layer[2:, 4:]).max() <= 1
    assert not picture[-2:, :, 3].any() and not picture[:, -4:, 3].any()


def test_position_is_at_pixel_centres_from_the_top_left(kiln):
    source = effect(kiln, "[[stitchable]] half4 f(float2 p) { return half4(half2(p * 2 / 255), 0, 1); }")
    assert kiln.picture(source)[2, 5].tolist() == [11, 5, 0, 255]


def test_test_card_has_some_transparency(kiln):
    alpha = kiln.picture(effect(kiln, "[[stitchable]] float2 f(float2 p) { return p; }"), size="96x54")[..., 3]
    assert alpha.min() == 0 and alpha.max() == 255


def test_host_values_are_bound_by_name_and_type(kiln):
    source = effect(kiln,
                    """[[stitchable]] half4 f(float2 p, float4 bounds, float2 viewSize, float iTime, float2 touch) {
        return half4(half3(bounds.z + viewSize.y, 100 + iTime, touch.x) / 255, 1); }""")
    assert kiln.picture(source, "--time", 7, "--scale", 2)[0, 0].tolist() == [12, 107, 4, 255]
    assert kiln.picture(source, "--time", 7, "--set", "iTime=@time*-1")[0, 0, 1] == 93


def test_colours_arrays_and_defaults_are_parameters(kiln):
    source = effect(kiln, """// @param gain 0.4 0 1
        [[stitchable]] half4 f(float2 p, float gain, half4 tint, device const float* stops, int count,
                               device const void* data, int bytes, float last = 0.2) {
            if (p.x < 1) return tint;
            if (p.x < 2) return half4(gain, last, 0, 1);
            return half4(stops[count - 1], ((device const float2*)data)[1].x, bytes / 255.0, 1);
        }""")
    row = kiln.picture(source, "--set", "tint=#33669980", "--set", "stops=0,0,0.6", "--set", "data=0,0,0.8,0")[0]
    assert np.abs(row[:3] - [[51, 102, 153, 128], [102, 51, 0, 255], [153, 204, 16, 255]]).max() <= 1


def test_effect_option_overrides_the_kind(kiln):
    source = effect(kiln, "[[stitchable]] half4 f(float2 p, half4 ink) { return ink; }")
    assert kiln.picture(source, "--effect", "fill", "--set", "ink=#ff8000")[0, 0].tolist() == [255, 128, 0, 255]
    assert "SwiftUI::Layer layer" in kiln.fails("render", source, "--effect", "layer", "-o", "out.png")


def test_several_entries_are_described_and_listed(kiln):
    source = effect(kiln, """
        [[ stitchable ]] half4 tint(float2 p, half4 color, float amount) { return color * amount; }
        [[ stitchable ]] half4 mask(float2 p, SwiftUI::Layer l, texture2d<half> shape) { return shape.read(uint2(p)); }
        [[ stitchable ]] float2 wave(float2 p, float time) { return p + time; }
        [[ stitchable ]] half4 flat(float2 p) { return 1; }""")
    entries = json.loads(kiln.run("check", "--json", source).stdout)["entries"]
    assert [(entry["name"], entry["kind"], [each["name"] for each in entry["parameters"] + entry["inputs"]])
            for entry in entries] == [("tint", "color", ["amount", "layer"]), ("mask", "layer", ["layer", "shape"]),
                                      ("wave", "distortion", ["time", "layer"]), ("flat", "fill", [])]
    message = kiln.fails("render", source, "-o", "out.png")
    assert all(word in message for word in ("--entry", "tint", "mask", "wave", "flat"))
    assert "did you mean 'wave'" in kiln.fails("render", source, "--entry", "wav", "-o", "out.png")
