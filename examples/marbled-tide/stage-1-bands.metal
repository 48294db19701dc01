// Stage 1 · Bands of ink
// Lay the inks side by side: a colour that depends only on how far up and across a point is.

// @param speed 0.06 0.0 0.5 How fast the water moves
// @param scale 1.5 0.5 5.0 How much of the water is in view
// @param bands 5.0 1.0 16.0 Bands of ink across the water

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
    float band = (point.y + 0.35 * point.x) * p.bands + u.time * p.speed * 3.0;
    return float4(ink(band), 1.0);
}
