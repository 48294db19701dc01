// @episode 1 Ripples
// @length 20
// @short 10
// @still 3
// @teaches Distance, time and colour
//
// Rings that spread from the middle, with a soft note for each.

// @param speed 0.5 0.0 2.0 Rings each second
// @param rings 6.0 1.0 20.0 How close together they are
// @param volume 0.6 0.0 1.0 Loudness of the sound

constant float tau = 6.283185307179586;

// Runs once for each pixel. `uv` goes from (0, 0) at the bottom left to (1, 1) at the top right.
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float2 place = (uv - 0.5) * u.resolution / min(u.resolution.x, u.resolution.y);
    float radius = length(place);
    float wave = 0.5 + 0.5 * cos(tau * (radius * p.rings - u.time * p.speed));

    float3 deep = float3(0.05, 0.04, 0.12);
    float3 bright = mix(float3(1.0, 0.8, 0.4), float3(0.9, 0.2, 0.4), saturate(radius * 2.0));
    return float4(mix(deep, bright, wave * wave * exp(-radius * 1.6)), 1.0);
}

// Runs once for each sample, and returns the left and right sides, each from -1 to 1.
float2 sound(float t, constant Params& p) {
    float since = fract(t * p.speed);
    float envelope = smoothstep(0.0, 0.02, since) * exp(-since * 5.0) * (1.0 - since);
    float2 tone = sin(tau * float2(220.0, 220.7) * t) + 0.3 * sin(tau * 660.0 * t);
    return tone * envelope * 0.5 * p.volume;
}
