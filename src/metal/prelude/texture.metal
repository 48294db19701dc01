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

// Pictures have one level, so these choose nothing.
struct level { float lod; level(float value) : lod(value) {} };
struct bias { float amount; bias(float value) : amount(value) {} };
struct gradient2d { float2 x, y; gradient2d(float2 dx, float2 dy) : x(dx), y(dy) {} };

template <class T, access A = access::sample> struct texture2d {
    using Texel = vec<T, 4>;

    Texel sample(sampler, float2 position) const;
    Texel sample(sampler, float2 position, int2 offset) const;
    template <class Level, class = __kiln::when<!__is_convertible(Level, int2)>>
    Texel sample(sampler s, float2 position, Level) const { return sample(s, position); }
    template <class Level> Texel sample(sampler s, float2 position, Level, int2 offset) const {
        return sample(s, position, offset);
    }
    Texel gather(sampler, float2 position, int2 offset = 0, component = component::x) const;
    Texel read(uint2 position, uint lod = 0) const;
    Texel read(ushort2 position, ushort lod = 0) const;
    void write(Texel color, uint2 position, uint lod = 0) const;
    void write(Texel color, ushort2 position, ushort lod = 0) const;
    uint get_width(uint lod = 0) const;
    uint get_height(uint lod = 0) const;
    uint get_num_mip_levels() const { return 1; }
};

template <class T, access A> bool is_null_texture(texture2d<T, A>) { return false; }
}  // namespace metal

namespace SwiftUI {
struct Layer {
    metal::texture2d<half> tex;
    half4 sample(float2 position) const;
};
}  // namespace SwiftUI
