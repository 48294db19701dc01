// A fragment function, drawn over the whole picture.

#include <metal_stdlib>
using namespace metal;

// @param cells 8 2 30 Cells from top to bottom

struct Uniforms {
    float2 resolution;
    float time;
    float cells;
};

fragment float4 dots(float4 position [[position]], constant Uniforms& u [[buffer(0)]]) {
    float2 place = position.xy / u.resolution.y * u.cells;
    float2 cell = floor(place);
    float radius = 0.3 + 0.15 * sin(u.time * 2 - (cell.x + cell.y) * 0.6);
    float edge = length(fract(place) - 0.5) - radius;
    float inside = 1 - smoothstep(-1.0, 1.0, edge / fwidth(place.x));
    return float4(mix(float3(0.07, 0.06, 0.1), float3(1.0, 0.55, 0.25), inside), 1);
}
