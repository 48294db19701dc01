// <CoreImage/CoreImage.h>. Sampler space runs from 0 to 1 over an input, from the bottom left.
#pragma once

namespace coreimage {
using namespace metal;

typedef float4 sample_t;
typedef half4 sample_h;

#define __GATHER(T, letter, lane)                                                                    \
    T##4 gather##letter(float2 p) const {                                                            \
        float4 at = (floor(p * __size - 0.5).xyxy + float4(0.5, 0.5, 1.5, 1.5)) / __size.xyxy;       \
        return T##4(sample(at.xy).lane, sample(at.zy).lane, sample(at.zw).lane, sample(at.xw).lane); \
    }                                                                                                \
    T##4 gather##letter##_unordered(float2 p) const { return gather##letter(p); }
#define __SAMPLER(Name, name, T)                                                                          \
    typedef struct Name {                                                                                 \
        __swiftui::Layer __layer;                                                                         \
        float2 __size, __here;                                                                            \
        T##4 sample(float2 p) const { return T##4(__layer.sample(float2(p.x, 1 - p.y) * __size)); }       \
        float2 transform(float2 p) const { return p / __size; }                                           \
        float2 coord() const { return transform(__here); }                                                \
        float4 extent() const { return float4(0, 0, __size); }                                            \
        float2 origin() const { return 0; }                                                               \
        float2 size() const { return __size; }                                                            \
        __GATHER(T, X, x) __GATHER(T, Y, y) __GATHER(T, Z, z) __GATHER(T, W, w)                           \
    } name;
__SAMPLER(Sampler, sampler, float)
__SAMPLER(Sampler_h, sampler_h, half)

inline float4 sample(sampler source, float2 p) { return source.sample(p); }
inline float2 samplerTransform(sampler source, float2 p) { return source.transform(p); }
inline float2 samplerCoord(sampler source) { return source.coord(); }
inline float4 samplerExtent(sampler source) { return source.extent(); }
inline float2 samplerOrigin(sampler source) { return source.origin(); }
inline float2 samplerSize(sampler source) { return source.size(); }

typedef struct Destination {
    float2 __here;
    float2 coord() const { return __here; }
} destination;

#define __COMPARE(V) inline V compare(V x, V y, V z) { return select(z, y, x < V(0)); }
#define __COLOR_FUNCTIONS(T)                                                                               \
    inline T##4 premultiply(T##4 s) { return T##4(s.rgb * s.a, s.a); }                                     \
    inline T##4 unpremultiply(T##4 s) { return T##4(s.rgb / max(s.a, T(0.00001)), s.a); }                  \
    inline T##3 srgb_to_linear(T##3 s) {                                                                   \
        return sign(s) * select(powr((abs(s) + 0.055) / 1.055, 2.4), abs(s) / 12.92, abs(s) < 0.04045);    \
    }                                                                                                      \
    inline T##3 linear_to_srgb(T##3 s) {                                                                   \
        return sign(s) * select(powr(abs(s), 1 / 2.4) * 1.055 - 0.055, abs(s) * 12.92, abs(s) < 0.0031308); \
    }                                                                                                      \
    inline T##4 srgb_to_linear(T##4 s) { return premultiply(T##4(srgb_to_linear(unpremultiply(s).rgb), s.a)); } \
    inline T##4 linear_to_srgb(T##4 s) { return premultiply(T##4(linear_to_srgb(unpremultiply(s).rgb), s.a)); } \
    __COMPARE(T) __COMPARE(T##2) __COMPARE(T##3) __COMPARE(T##4)
__COLOR_FUNCTIONS(float)
__COLOR_FUNCTIONS(half)

inline float2 cossin(float x) { return float2(cos(x), sin(x)); }
inline float2 sincos(float x) { return float2(sin(x), cos(x)); }
}  // namespace coreimage

namespace ci = coreimage;
