"""Metal's kernels, against results that are worked out here."""
import numpy as np
import pytest

HEAD = "#include <metal_stdlib>\nusing namespace metal;\n"


def words(kiln, code, count, *arguments):
    """The first uints of the buffer `out`, once the passes of `code` have run."""
    source = kiln.write("compute.metal", HEAD + code + """
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, device const uint* out) {
            uint2 place = uint2(uv * u.resolution);
            uint half_word = out[place.x] >> 16 * place.y;
            return float4(half_word & 255, half_word >> 8 & 255, 0, 255) / 255;
        }""")
    picture = kiln.picture(source, *arguments, size=f"{count}x2")
    halves = picture[..., 0] | picture[..., 1] << 8
    return (halves[1] | halves[0] << 16).astype(np.uint32)


def reals(*arguments):
    return words(*arguments).view(np.float32)


SCRAMBLE = "uint scramble(uint n) { n *= 2654435761u; n ^= n >> 15; return n * 2246822519u >> 8; }\n"


def scramble(numbers):
    numbers = np.asarray(numbers, np.uint32) * np.uint32(2654435761)
    return (numbers ^ numbers >> 15) * np.uint32(2246822519) >> 8


def test_histogram(kiln_on_each_device):
    counts = words(kiln_on_each_device, SCRAMBLE + """
        // @buffer out 50
        // @pass count threads 100003
        kernel void count(device atomic_uint* out, uint id [[thread_position_in_grid]]) {
            atomic_fetch_add_explicit(&out[scramble(id) % 50], 1, memory_order_relaxed);
        }""", 50)
    assert counts.tolist() == np.bincount(scramble(range(100003)) % 50).tolist()


def test_prefix_sum_over_groups_with_barriers(kiln_on_each_device):
    sums = words(kiln_on_each_device, SCRAMBLE + """
        // @buffer out 1000
        // @buffer totals 8
        // @pass scan group 128
        // @pass carry
        kernel void scan(device uint* out, device uint* totals, uint id [[thread_position_in_grid]],
                         uint lane [[thread_position_in_threadgroup]], uint size [[threads_per_threadgroup]],
                         uint group [[threadgroup_position_in_grid]]) {
            threadgroup uint partial[128];
            partial[lane] = scramble(id) % 1000;
            for (uint reach = 1; reach < size; reach *= 2) {
                threadgroup_barrier(mem_flags::mem_threadgroup);
                uint earlier = lane >= reach ? partial[lane - reach] : 0;
                threadgroup_barrier(mem_flags::mem_threadgroup);
                partial[lane] += earlier;
            }
            out[id] = partial[lane];
            if (lane == size - 1) totals[group] = partial[lane];
        }
        kernel void carry(device uint* out, device const uint* totals, uint id [[thread_position_in_grid]]) {
            for (uint group = 0; group < id / 128; ++group) out[id] += totals[group];
        }""", 1000)
    assert sums.tolist() == np.cumsum(scramble(range(1000)) % 1000).tolist()


def test_structures_have_metals_layout(kiln_on_each_device):
    found = words(kiln_on_each_device, """
        // @buffer items 3
        // @buffer out 48
        // @pass fill
        // @pass spill
        struct Item { uchar tag; short2 pair; float3 place; packed_float3 speed; half weight; bool alive; ulong big; };
        void bump(device float& number) { number += 0.5; }
        kernel void fill(device Item* items, uint id [[thread_position_in_grid]]) {
            device Item* own = items + id;
            *own = Item{uchar(id + 1), short2(-2, id), float3(1, 2, id), float3(4, 5, 6), 1.5h, true, 0x500000007ul};
            bump(own->speed.y);
        }
        kernel void spill(device uint* out, device const Item* items, uint id [[thread_position_in_grid]]) {
            out[id] = ((device const uint*)items)[id];
        }""", 48)
    layout = np.dtype({"names": ["tag", "pair", "place", "speed", "weight", "alive", "big"],
                       "formats": ["u1", "2i2", "3f4", "3f4", "f2", "?", "u8"],
                       "offsets": [0, 4, 16, 32, 44, 46, 48], "itemsize": 64})
    for number, item in enumerate(found.view(layout)):
        assert [np.asarray(field).tolist() for field in item] == [
            number + 1, [-2, number], [1, 2, number], [4, 5.5, 6], 1.5, True, 0x500000007]


def test_every_atomic(kiln_on_each_device):
    found = words(kiln_on_each_device, """
        // @buffer cells 1
        // @buffer out 9
        // @pass hit threads 300
        // @pass spill
        struct Cells { atomic_int least, most, left; atomic_uint ors, xors, swapped, shared; atomic_float sum; };
        kernel void hit(device Cells& cells, uint id [[thread_position_in_grid]],
                uint lane [[thread_index_in_threadgroup]]) {
            constexpr auto relaxed = memory_order_relaxed;
            threadgroup atomic_uint local;
            atomic_fetch_min_explicit(&cells.least, 100 - int(id), relaxed);
            atomic_fetch_max_explicit(&cells.most, 100 - int(id), relaxed);
            atomic_fetch_sub_explicit(&cells.left, 2, relaxed);
            atomic_fetch_or_explicit(&cells.ors, 1u << id % 7, relaxed);
            atomic_fetch_xor_explicit(&cells.xors, id * id, relaxed);
            uint seen = atomic_load_explicit(&cells.swapped, relaxed);
            while (!atomic_compare_exchange_weak_explicit(&cells.swapped, &seen, seen + 3, relaxed, relaxed)) {}
            atomic_fetch_add_explicit(&cells.sum, 0.25, relaxed);
            atomic_fetch_add_explicit(&local, 1, relaxed);
            threadgroup_barrier(mem_flags::mem_threadgroup);
            if (lane == 0) atomic_fetch_add_explicit(&cells.shared, atomic_load_explicit(&local, relaxed), relaxed);
        }
        kernel void spill(device uint* out, device const Cells& cells, uint id [[thread_position_in_grid]]) {
            out[id] = ((device const uint*)&cells)[id];
        }""", 9)
    xors = np.bitwise_xor.reduce(np.arange(300) ** 2)
    assert found[:7].view(np.int32).tolist() == [-199, 100, -600, 127, xors, 900, 300]
    assert found[7:].view(np.float32).tolist() == [75, 0]


SIMD = {
    "simd_sum(v)": lambda v: np.full_like(v, v.sum()),
    "simd_max(v)": lambda v: np.full_like(v, v.max()),
    "simd_min(v)": lambda v: np.full_like(v, v.min()),
    "simd_prefix_inclusive_sum(v)": np.cumsum,
    "simd_prefix_exclusive_sum(v)": lambda v: np.cumsum(v) - v,
    "simd_broadcast(v, 3)": lambda v: np.full_like(v, v[3]),
    "simd_broadcast_first(v)": lambda v: np.full_like(v, v[0]),
    "simd_shuffle_xor(v, 1)": lambda v: v[np.arange(len(v)) ^ 1],
    "simd_shuffle_up(v, 2)": lambda v: np.concatenate([v[:2], v[:-2]]),
    "simd_shuffle_and_fill_up(v, v, 0)": lambda v: v,
    "uint(simd_any(v > 97))": lambda v: np.full_like(v, (v > 97).any()),
    "uint(simd_all(v > 2))": lambda v: np.full_like(v, (v > 2).all()),
    "uint(simd_is_first())": lambda v: np.arange(len(v)) == 0,
    "quad_sum(v)": lambda v: v.reshape(-1, 4).sum(axis=1).repeat(4),
}


def test_simd_group_functions(kiln_on_each_device):
    stores = "".join(f"out[{72 * row} + id] = {call};\n" for row, call in enumerate(SIMD))
    found = words(kiln_on_each_device, SCRAMBLE + f"""
        // @buffer out {72 * len(SIMD)}
        // @pass run threads 72
        kernel void run(device uint* out, uint id [[thread_position_in_grid]]) {{
            uint v = scramble(id) % 100;
            {stores}
        }}""", 72 * len(SIMD)).reshape(-1, 72)
    groups = np.split(scramble(range(72)) % 100, [32, 64])
    for row, (call, truth) in zip(found, SIMD.items()):
        assert row.tolist() == np.concatenate([truth(group) for group in groups]).astype(int).tolist(), call


def test_places_in_a_3d_grid_whose_last_groups_are_short(kiln_on_each_device):
    found = words(kiln_on_each_device, """
        // @buffer out 5x3x3
        // @pass mark group 4x2x2
        uint digits(uint3 v) { return v.x + 10 * v.y + 100 * v.z; }
        kernel void mark(device uint* out, uint3 id [[thread_position_in_grid]], uint3 all [[threads_per_grid]],
                         ushort3 local [[thread_position_in_threadgroup]], uint3 size [[threads_per_threadgroup]],
                         uint3 group [[threadgroup_position_in_grid]]) {
            out[id.x + all.x * (id.y + all.y * id.z)] += digits(uint3(local)) + 1000 * digits(size) +
                    1000000 * digits(group);
        }""", 45)
    places = np.indices((3, 3, 5)).reshape(3, -1).T[:, ::-1]
    group, digits = np.array([4, 2, 2]), np.array([1, 10, 100])
    sizes = np.minimum(group, [5, 3, 3] - places // group * group)
    assert found.tolist() == ((places % group + 1000 * sizes + 1000000 * (places // group)) @ digits).tolist()


def test_textures_of_every_shape(kiln_on_each_device):
    found = reals(kiln_on_each_device, """
        // @buffer line 8
        // @buffer block 4x4x4
        // @buffer layers 4x4x3
        // @buffer sky 4x4
        // @buffer counts 4x4
        // @buffer pyramid 4x4 mipmap
        // @buffer out 12
        // @pass fill threads 8x4x6
        // @pass look threads 1
        kernel void fill(texture1d<float, access::write> line, texture3d<half, access::write> block,
                         texture2d_array<float, access::write> layers, texturecube<float, access::write> sky,
                         texture2d<int, access::write> counts, texture2d<float, access::write> pyramid,
                         uint3 id [[thread_position_in_grid]]) {
            line.write(float4(id.x), id.x);
            block.write(half4(id.x + 4 * id.y + 16 * id.z), id);
            layers.write(float4(id.x + 100 * id.z), id.xy, id.z);
            sky.write(float4(id.z), id.xy, id.z);
            counts.write(int4(-16777217 - int(id.x)), id.xy);
            pyramid.write(float4(id.x + 4 * id.y), id.xy);
        }
        kernel void look(device uint* out, texture1d<float> line, texture3d<half> block, texture2d_array<float> layers,
                         texturecube<float> sky, texture2d<int> counts, texture2d<float> pyramid) {
            constexpr sampler s(filter::linear, mip_filter::linear);
            float results[] = {line.sample(s, 0.5).x, block.sample(s, float3(0.5)).x, block.read(uint3(1, 2, 3)).x,
                               layers.sample(s, float2(0.5), 2).x, float(layers.get_array_size()),
                               sky.sample(s, float3(0, -1, 0)).x, sky.read(uint2(1), 4).x,
                               float(counts.read(uint2(2, 0)).x + 16777216), pyramid.read(uint2(1, 0), 1).x,
                               pyramid.sample(s, float2(0.5), level(2)).x, float(pyramid.get_num_mip_levels()),
                               float(pyramid.get_width(1))};
            for (int i = 0; i < 12; ++i) out[i] = as_type<uint>(results[i]);
        }""", 12)
    assert found.tolist() == [3.5, 31.5, 57, 201.5, 3, 3, 4, -3, 4.5, 7.5, 3, 2]


def test_a_write_out_of_range_is_dropped(kiln_on_each_device):
    found = words(kiln_on_each_device, """
        // @buffer first 4
        // @buffer image 2x2
        // @buffer out 12
        // @pass stray threads 1
        // @pass spill
        kernel void stray(device uint* first, device uint* out, texture2d<uint, access::write> image,
                uint id [[thread_position_in_grid]]) {
            threadgroup uint near[2];
            threadgroup uint other[2];
            int places[] = {-1, 4, 5, 1 << 30, -(1 << 30), 1 << 29};
            for (int place : places) {
                first[place + int(id)] = near[place + int(id)] = 7;
                atomic_fetch_add_explicit((device atomic_uint*)first + place, 1, memory_order_relaxed);
                image.write(uint4(7), uint2(place, 0));
                image.write(uint4(7), uint2(2, 0));
            }
            first[1] = 1 + first[id + 4] + other[id] + other[id + 1];
        }
        kernel void spill(device uint* out, device uint* first, texture2d<uint> image,
                uint id [[thread_position_in_grid]]) {
            out[id] += id < 4 ? first[id] : id < 8 ? image.read(uint2(id % 2, id / 2 % 2)).x : 0;
        }""", 12)
    assert found.tolist() == [0, 1] + [0] * 10


def test_a_barrier_that_some_threads_miss_does_not_hang(kiln_on_each_device):
    found = words(kiln_on_each_device, """
        // @buffer out 200
        // @pass uneven
        kernel void uneven(device uint* out, uint id [[thread_position_in_grid]]) {
            if (id % 5 == 0) return;
            for (uint turn = 0; turn < id % 7; ++turn) {
                if (id % 2 == 0) threadgroup_barrier(mem_flags::mem_device);
                out[id] += 1;
            }
        }""", 200)
    assert found.tolist() == [0 if n % 5 == 0 else n % 7 for n in range(200)]


@pytest.mark.parametrize("wait", ["", "threadgroup_barrier(mem_flags::mem_none);"], ids=["plain", "barrier"])
def test_an_endless_kernel_is_stopped_at_its_line(kiln_on_each_device, wait):
    source = kiln_on_each_device.write("endless.metal", HEAD + f"""// @buffer out 70
        kernel void spin(device uint* out, uint id [[thread_position_in_grid]]) {{
            while (out[id] != 1) {{ out[id] += 2; {wait} }}
        }}""")
    message = kiln_on_each_device.fails("render", source, "--size", "8x8", "--max-steps", 5000, "-o", "a.png")
    assert "endless.metal:5" in message and "endless" in message.split("error")[1]


def test_a_kernel_without_directives_may_write_any_texel(kiln_on_each_device):
    source = kiln_on_each_device.write("mirror.metal", HEAD + """
        kernel void mirror(texture2d<float, access::write> out, uint2 id [[thread_position_in_grid]]) {
            out.write(float4(float2(id) / 255, 0, 1), uint2(out.get_width() - 1 - id.x, id.y));
        }""")
    picture = kiln_on_each_device.picture(source)
    assert picture[0, :, 0].tolist() == list(range(15, -1, -1)) and picture[:, 0, 1].tolist() == list(range(8))


def test_a_kernel_without_directives_shows_its_buffer_and_starts_from_zero(kiln):
    source = kiln.write("add.metal", HEAD + """
        kernel void add(device float* sums, device const float* others, uint id [[thread_position_in_grid]]) {
            sums[id] += id + others[id];
        }""")
    result = kiln.run("render", source, "--size", "16x8", "--time", 1, "--set", "view.range=0,255", "-o", "a.png")
    assert "no @buffer line declares 'sums', 'others'" in result.stderr
    assert kiln.read_picture("a.png")[..., 1].ravel().tolist() == list(range(128))


def test_a_kernel_that_changes_a_picture_in_place_starts_from_its_input(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "testsrc=size=16x8", "-frames:v", 1, "photo.png")
    source = kiln.write("dot.metal", HEAD + """
        kernel void dot(texture2d<float, access::read_write> image, uint2 id [[thread_position_in_grid]]) {
            if (all(id == 0)) image.write(float4(1, 0, 1, 1), uint2(3, 1));
        }""")
    wanted = kiln.read_picture("photo.png")
    wanted[1, 3] = [255, 0, 255, 255]
    assert (kiln.picture(source, "--input", "image=photo.png") == wanted).all()


def test_a_bitonic_sort_whose_passes_take_constants(kiln):
    passes = "".join(f"// @pass swap block={2 << n} reach={1 << m}  // merges\n" for n in range(6)
                     for m in range(n, -1, -1))
    found = words(kiln, SCRAMBLE + "// @buffer out 64 // keys\n// @pass fill\n" + passes + """
        kernel void fill(device uint* out, uint id [[thread_position_in_grid]]) { out[id] = scramble(id); }
        kernel void swap(device uint* out, constant uint& block, constant uint& reach,
                uint id [[thread_position_in_grid]]) {
            uint other = id ^ reach, a = out[id], b = out[other];
            if (other < id || (a < b) == ((id & block) == 0)) return;
            out[id] = b;
            out[other] = a;
        }""", 64)
    assert found.tolist() == sorted(scramble(range(64)))
