// Stage 2 · A swell
// Smooth noise gives every point of the water a height. Here it is, from dark troughs to pale crests.

// @param speed 0.06 0.0 0.5 How fast the water moves
// @param scale 1.5 0.5 5.0 How much of the water is in view

// A direction for each corner of a grid. Whole-number arithmetic gives the same one on every GPU.
float2 slope(int2 corner) {
    uint bits = uint(corner.x) * 0x9e3779b1u ^ uint(corner.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0xc2b2ae3du;
    bits ^= bits >> 13;
    return float2(bits & 0xffffu, bits >> 16) / 32767.5 - 1.0;
}

// Gradient noise: each corner tilts the surface its own way, and the tilts blend across the cell.
float noise(float2 p) {
    int2 cell = int2(floor(p));
    float2 f = p - floor(p);
    float2 ease = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    float below = mix(dot(slope(cell), f), dot(slope(cell + int2(1, 0)), f - float2(1, 0)), ease.x);
    float above = mix(dot(slope(cell + int2(0, 1)), f - float2(0, 1)), dot(slope(cell + 1), f - 1.0), ease.x);
    return mix(below, above, ease.y);
}

// Three layers of noise, each finer, fainter and turned, so that the grid does not show.
float swell(float2 p) {
    const float2x2 finer = float2x2(1.6, 1.2, -1.2, 1.6);
    float sum = 0.0, height = 1.0;
    for (int layer = 0; layer < 3; layer++) {
        sum += height * noise(p);
        p = finer * p + 7.3;
        height *= 0.36;
    }
    return sum;
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float2 point = (uv - 0.5) * u.resolution / min(u.resolution.x, u.resolution.y) * p.scale;
    float height = 0.5 + swell(2.0 * point + float2(0.0, 3.0 * u.time * p.speed));
    return float4(mix(float3(0.03, 0.07, 0.20), float3(0.70, 0.92, 0.88), saturate(height)), 1.0);
}
