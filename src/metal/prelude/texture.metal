// Samplers, textures and SwiftUI's layer. Which one a call uses is worked out while lowering.

namespace metal {
enum class access { sample, read, write, read_write };
enum class coord { normalized, pixel };
enum class filter { nearest, linear, bicubic };
enum class min_filter { nearest, linear, bicubic };
enum class mag_filter { nearest, linear, bicubic };
enum class mip_filter { none, nearest, linear };
#define __ADDRESS(name) enum class name { clamp_to_edge, repeat, mirrored_repeat, clamp_to_zero, clamp_to_border };
__ADDRESS(address) __ADDRESS(s_address) __ADDRESS(t_address) __ADDRESS(r_address)
enum class border_color { transparent_black, opaque_black, opaque_white };
enum class compare_func { none, less, less_equal, greater, greater_equal, equal, not_equal, always, never };
enum class component { x, y, z, w };
struct max_anisotropy { max_anisotropy(int); };
struct lod_clamp { lod_clamp(float, float); };

struct sampler {
    template <class... Options> constexpr sampler(Options...) {}
};

struct level { float lod; level(float value) : lod(value) {} };
struct bias { float amount; bias(float value) : amount(value) {} };
struct min_lod_clamp { float lod; min_lod_clamp(float value) : lod(value) {} };
struct gradient2d { float2 x, y; gradient2d(float2 dx, float2 dy) : x(dx), y(dy) {} };
struct gradient3d { float3 x, y; gradient3d(float3 dx, float3 dy) : x(dx), y(dy) {} };
struct gradientcube { float3 x, y; gradientcube(float3 dx, float3 dy) : x(dx), y(dy) {} };

// `Place` is what it is sampled at, and N the lanes of a texel's position. The last argument lists the parameters that
// choose a face or a slice when reading, and SLICE those when sampling.
#define __SLICE , uint slice
#define __FACE , uint face
#define __TEXTURE_OF(name, Place, Offset, N, SLICE, ...)                                                  \
    template <class T, access A = access::sample> struct name {                                           \
        using Texel = vec<T, 4>;                                                                          \
        Texel sample(sampler, Place SLICE) const;                                                         \
        Texel sample(sampler, Place SLICE, Offset) const;                                                 \
        template <class Level, class = __kiln::when<!__is_convertible(Level, Offset)>>                    \
        Texel sample(sampler, Place SLICE, Level) const;                                                  \
        template <class Level> Texel sample(sampler, Place SLICE, Level, Offset) const;                   \
        Texel gather(sampler, Place SLICE, Offset = 0, component = component::x) const;                   \
        Texel read(uint##N __VA_ARGS__, uint lod = 0) const;                                              \
        template <class = void> Texel read(ushort##N __VA_ARGS__, uint lod = 0) const;                    \
        void write(Texel, uint##N __VA_ARGS__, uint lod = 0) const;                                       \
        template <class = void> void write(Texel, ushort##N __VA_ARGS__, uint lod = 0) const;             \
        uint get_width(uint lod = 0) const;                                                               \
        uint get_height(uint lod = 0) const;                                                              \
        uint get_depth(uint lod = 0) const;                                                               \
        uint get_array_size() const;                                                                      \
        uint get_num_mip_levels() const;                                                                  \
        void fence() const {}                                                                             \
    };                                                                                                    \
    template <class T, access A> bool is_null_texture(name<T, A>) { return false; }
__TEXTURE_OF(texture1d, float, int, , , )
__TEXTURE_OF(texture1d_array, float, int, , __SLICE, __SLICE)
__TEXTURE_OF(texture2d, float2, int2, 2, , )
__TEXTURE_OF(texture2d_array, float2, int2, 2, __SLICE, __SLICE)
__TEXTURE_OF(texture3d, float3, int3, 3, , )
__TEXTURE_OF(texturecube, float3, int3, 2, , __FACE)
__TEXTURE_OF(texturecube_array, float3, int3, 2, __SLICE, __FACE __SLICE)
}  // namespace metal

namespace __swiftui {
struct Layer {
    metal::texture2d<half> tex;
    half4 sample(float2 position) const;
};
}  // namespace __swiftui

// A file that cannot find Apple's header may declare the layer itself, and that hides this one.
namespace SwiftUI { using namespace __swiftui; }
