"""Fragment functions and image kernels."""
import numpy as np
import pytest
from PIL import Image

HEADER = """#include <metal_stdlib>
using namespace metal;
struct Varyings { float4 position [[position]]; float2 uv [[user(coordinates)]]; };
"""
SHOW_UV = "fragment float4 show(Varyings in [[stage_in]]) { return float4(in.uv, 0, 1); }\n"
FLIPPED_TRIANGLE = """vertex Varyings corner(uint id [[vertex_id]]) {
    float2 uv = float2((id << 1) & 2, id & 2);
    return {float4(uv * 2 - 1, 0, 1), uv};
}
"""
ACROSS, DOWN = np.meshgrid((np.arange(16) + 0.5) / 16 * 255, (np.arange(8) + 0.5) / 8 * 255)


def shader(kiln, code):
    return kiln.write("shader.metal", HEADER + code)


def assert_near(picture, expected):
    assert np.abs(picture - expected).max() <= 1


@pytest.fixture
def photo(kiln):
    pixels = np.random.default_rng(2).integers(0, 256, (8, 16, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(kiln.folder / "photo.png")
    return pixels.astype(int)


def test_coordinates_start_at_the_top_left_without_a_vertex_function(kiln):
    assert_near(kiln.picture(shader(kiln, SHOW_UV))[..., :2], np.dstack([ACROSS, DOWN]))


@pytest.mark.parametrize("is_beside", [False, True])
def test_vertex_function_feeds_the_fragment(kiln, is_beside):
    kiln.write("vertex.metal", HEADER + FLIPPED_TRIANGLE if is_beside else "")
    source = shader(kiln, SHOW_UV + ("" if is_beside else FLIPPED_TRIANGLE))
    assert_near(kiln.picture(source)[..., :2], np.dstack([ACROSS, 255 - DOWN]))


def test_vertices_packed_into_floats_give_way_to_a_quad(kiln):
    source = shader(kiln, SHOW_UV + """vertex Varyings corner(uint id [[vertex_id]], constant float* v [[buffer(0)]]) {
        return {float4(v[id * 4], v[id * 4 + 1], 0, 1), float2(v[id * 4 + 2], v[id * 4 + 3])};
    }""")
    assert_near(kiln.picture(source)[..., :2], np.dstack([ACROSS, DOWN]))


def test_uniforms_behind_a_pointer_keep_their_names_when_handed_on(kiln):
    source = shader(kiln, """struct Clock { float time; };
        float red(constant Clock* clock) { return clock->time; }
        fragment float4 show(constant Clock* clock [[buffer(0)]]) { return float4(red(clock), 0, 0, 1); }""")
    assert kiln.picture(source, "--time", 0.2)[0, 0].tolist() == [51, 0, 0, 255]


def test_vertex_buffers_hold_a_quad(kiln):
    source = shader(kiln, SHOW_UV + """
        struct Corner { packed_float2 position; packed_float2 texCoord; };
        vertex Varyings corner(const device Corner* corners [[buffer(0)]], ushort id [[vertex_id]]) {
            return {float4(corners[id].position, 0, 1), corners[id].texCoord.yx};
        }""")
    assert_near(kiln.picture(source)[..., :2], np.dstack([DOWN, ACROSS]))


def test_small_triangle_covers_only_itself(kiln):
    source = shader(kiln, SHOW_UV + """vertex Varyings corner(uint id [[vertex_id]]) {
        const float2 corners[] = {{-1, -1}, {1, -1}, {0, 1}};
        return {float4(corners[id], 0, 1), 0};
    }""")
    assert (kiln.picture(source, size="64x64")[..., 3] == 255).mean() == pytest.approx(0.5, abs=0.01)


def test_derivatives_follow_position_and_discard_is_clear(kiln_on_each_device):
    source = shader(kiln_on_each_device, """[[fragment]] half4 slopes(float4 at [[position]]) {
        float2 slope = float2(dfdx(3 * at.x), dfdy(2 * at.y));
        if (at.y < 2) discard_fragment();
        return half4(half2(slope / 5), 0, 1);
    }""")
    picture = kiln_on_each_device.picture(source)
    assert not picture[:2, :, 3].any()
    assert_near(picture[2:], [153, 102, 0, 255])


def test_buffers_become_parameters(kiln):
    source = shader(kiln, """
        struct Light { float3 color; bool isOn; };
        struct Uniforms { float time; float2 resolution; float2x2 turn; Light light; ushort steps[2]; };
        struct Targets { float depth [[depth(any)]]; float4 color [[color(0)]]; };
        constant int extra [[function_constant(0)]];
        fragment Targets f(constant Uniforms& u [[buffer(0)]], constant float* gain [[buffer(1)]]) {
            float3 sum = float3(u.turn * u.resolution, u.time + u.steps[1] + extra) + u.light.color * u.light.isOn;
            return {0, float4(sum * *gain / 255, 1)};
        }""")
    settings = ["turn=0,1,1,0", "light.color=1,2,3", "light.isOn=true", "steps=0,10", "extra=20", "gain=2"]
    picture = kiln.picture(source, "--time", 4, *(f"--set={setting}" for setting in settings))
    assert picture[0, 0].tolist() == [18, 36, 74, 255]


@pytest.mark.parametrize("body, expected", [
    ("t.sample(sampler(), in.uv)", lambda photo: photo),
    ("t.sample(sampler(coord::pixel), in.uv + float2(0, 1))", lambda photo: np.vstack([photo[1:], photo[-1:]])),
    ("t.sample(sampler(address::repeat), in.uv + 0.25)", lambda photo: np.roll(photo, (-2, -4), (0, 1))),
    ("t.sample(sampler(address::repeat), in.uv, level(0), int2(1, 0))", lambda photo: np.roll(photo, -1, 1)),
    ("t.sample(sampler(filter::linear, address::repeat), in.uv + float2(0.5 / t.get_width(), 0))",
     lambda photo: (photo + np.roll(photo, -1, 1)) / 2),
    ("t.gather(sampler(address::repeat), in.uv + 0.01).wzxy",
     lambda photo: np.dstack([photo[..., 0], np.roll(photo[..., 0], -1, 1), np.roll(photo[..., 0], -1, 0)])),
])
def test_samplers(kiln, photo, body, expected):
    source = shader(kiln, f"""fragment float4 f(Varyings in [[stage_in]], texture2d<float> t [[texture(0)]]) {{
        return float4({body}.rgb, 1); }}""")
    assert_near(kiln.picture(source, "--input", "t=photo.png")[..., :3], expected(photo))


def test_kernel_reads_one_texture_and_writes_another(kiln, photo):
    source = shader(kiln, """
        struct Mirror {
            texture2d<half, access::read> picture;
            half4 at(uint2 p) const { return picture.read(uint2(picture.get_width() - 1 - p.x, p.y)); }
        };
        void put(texture2d<half, access::write> out, half4 color, int2 p) { out.write(color, uint2(p.x, p.y)); }
        kernel void mirror(texture2d<half, access::read> in [[texture(0)]], texture2d<half, access::write> out,
                           uint2 gid [[thread_position_in_grid]]) {
            if (gid.y >= out.get_height() - 1) return;
            put(out, Mirror{in}.at(gid), int2(gid));
        }""")
    picture = kiln.picture(source, "--input", "in=photo.png")
    assert_near(picture[:-1, :, :3], photo[:-1, ::-1])
    assert not picture[-1].any()


def test_kernel_changes_a_picture_in_place(kiln, photo):
    source = shader(kiln, """
        kernel void invert(texture2d<float, access::read_write> image, ushort2 gid [[thread_position_in_grid]]) {
            image.write(1 - image.read(gid), gid);
            image.write(float4(image.read(gid).bgr, 1), gid);
        }""")
    assert_near(kiln.picture(source, "--input", "image=photo.png")[..., :3], 255 - photo[..., ::-1])
