// Stage 3 · Comb the ink
// Move each point by the noise before asking which band it is in. The straight bands fold into marble.

// @param speed 0.06 0.0 0.5 How fast the water moves
// @param scale 1.5 0.5 5.0 How much of the water is in view
// @param strength 1.25 0.0 2.5 How far the currents drag the ink
// @param bands 5.0 1.0 16.0 Bands of ink across the water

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

// Push a point along one current, then along a second that the first has already bent.
float2 comb(float2 p, float t, float strength) {
    p += strength * float2(swell(p + float2(0.0, t)), swell(p + float2(4.7 - t, 9.1)));
    return p + 0.6 * strength * float2(swell(1.3 * p + 2.9 + 0.5 * t), swell(1.3 * p - 6.2));
}

// Six inks in a ring. Each band keeps its colour, and bleeds a little into the next.
float3 ink(float band) {
    const float3 inks[6] = {float3(0.03, 0.07, 0.20), float3(0.03, 0.30, 0.45), float3(0.13, 0.66, 0.66),
                            float3(0.98, 0.92, 0.78), float3(0.98, 0.50, 0.30), float3(0.50, 0.11, 0.33)};
    float place = fract(band / 6.0) * 6.0;
    int which = int(place) % 6;
    return mix(inks[which], inks[(which + 1) % 6], smoothstep(0.1, 0.9, fract(place)));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float2 point = (uv - 0.5) * u.resolution / min(u.resolution.x, u.resolution.y) * p.scale;
    float2 source = comb(point, u.time * p.speed, p.strength);
    return float4(ink((source.y + 0.35 * source.x) * p.bands), 1.0);
}
