// A flight through an endless lattice, ray-marched in a SwiftUI colour effect. In an app:
//
//     Rectangle().colorEffect(ShaderLibrary.lattice(.float2(size), .float(time), .float(0.028), .color(.orange)))
//
// @still 6
// @param thickness 0.028 0.01 0.12 Radius of the struts
// @param lampColor #ff8c40 Colour of the lamps at the joints

#include <SwiftUI/SwiftUI_Metal.h>
#include <metal_stdlib>
using namespace metal;

namespace {

constant float horizon = 14.0;

float2x2 rotation(float angle) {
    return float2x2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

struct Lattice {
    float thickness;

    // Every point is moved into the cell around the origin, so one joint and three struts stand for all of them.
    static float3 inCell(float3 p) { return p - round(p); }

    float toLamp(float3 p) const { return length(inCell(p)) - 2.4 * thickness; }

    float toStrut(float3 p) const {
        float3 q = inCell(p);
        return min3(length(q.xy), length(q.yz), length(q.zx)) - thickness;
    }

    float operator()(float3 p) const { return min(toLamp(p), toStrut(p)); }

    float3 normal(float3 p) const {
        const float2 e = float2(0.002, 0.0);
        auto slope = [&](float3 step) { return (*this)(p + step) - (*this)(p - step); };
        return normalize(float3(slope(e.xyy), slope(e.yxy), slope(e.yyx)));
    }
};

// Waves of light travel through the lamps.
float brightness(float3 p, float time) {
    float wave = 0.5 + 0.5 * sin(dot(round(p), float3(0.9, 1.3, 0.7)) - 1.6 * time);
    return 0.15 + 1.6 * pow(wave, 5.0);
}

}  // namespace

[[stitchable]] half4 lattice(float2 position, half4 color, float2 size, float time, float thickness, half4 lampColor) {
    const Lattice field{thickness};
    const float3 lamp = powr(float3(lampColor.rgb), 2.2);

    // The eye wanders about the middle of a corridor, and so never meets a strut.
    float3 eye = float3(0.5 + 0.16 * sin(0.4 * time), 0.5 + 0.14 * cos(0.3 * time), 0.45 * time);
    float3 ray = normalize(float3((2.0 * position - size) / min(size.x, size.y) * float2(1, -1), 1.5));
    ray.xy = rotation(0.07 * time) * ray.xy;
    ray.xz = rotation(0.35 * sin(0.17 * time)) * ray.xz;

    float travelled = 0.0;
    float3 halo = 0.0;
    for (int i = 0; i < 96 && travelled < horizon; i++) {
        float3 p = eye + travelled * ray;
        float gap = field(p);
        if (gap < 0.0007 * travelled) break;
        float stride = min(gap, 0.25);
        halo += lamp * brightness(p, time) * stride * exp(-22.0 * field.toLamp(p) - 0.3 * travelled);
        travelled += stride;
    }

    float3 p = eye + travelled * ray;
    float3 normal = field.normal(p);
    float facing = saturate(-dot(normal, ray));
    float3 surface = lamp * brightness(p, time) * (0.5 + 2.5 * facing * facing);
    if (field.toStrut(p) < field.toLamp(p)) {
        float3 steel = float3(1, 3, 8) * 0.001 * (1.0 + normal.y) + float3(0.03, 0.2, 0.4) * pow(1.0 - facing, 5.0);
        surface = steel + 0.7 * lamp * brightness(p, time) * exp(-20.0 * field.toLamp(p));
    }

    float3 mist = mix(float3(0.0005, 0.001, 0.006), float3(0.01, 0.14, 0.3), pow(saturate(ray.z), 14.0));
    float clarity = exp(-0.25 * travelled) * (1.0 - smoothstep(0.6 * horizon, horizon, travelled));
    float3 light = mix(mist, surface, clarity) + 4.0 * halo;
    return half4(half3(powr(1.0 - exp(-1.4 * light), 1.0 / 2.2)), 1.0h);
}
