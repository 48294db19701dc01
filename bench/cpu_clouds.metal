// Warped value noise, the usual heart of a flowing background. cpu_clouds.cpp is the same, vectorised by hand.

float lattice(float x, float y) {
    float a = fract(x * 0.3183 + 0.71), b = fract(y * 0.3679 + 0.113);
    float stir = a * (b + 17.0) + b * (a + 29.0);
    return fract((a + stir) * (b + stir));
}

float noise(float2 p) {
    float2 cell = floor(p), t = p - cell;
    t = t * t * (3.0 - 2.0 * t);
    float below = mix(lattice(cell.x, cell.y), lattice(cell.x + 1.0, cell.y), t.x);
    float above = mix(lattice(cell.x, cell.y + 1.0), lattice(cell.x + 1.0, cell.y + 1.0), t.x);
    return mix(below, above, t.y);
}

float octaves(float2 p) {
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 6; octave++) {
        sum += weight * noise(p);
        p = float2(p.y, p.x) * 1.97 + 3.7;
        weight *= 0.5;
    }
    return sum;
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& params) {
    float2 p = uv * 4.0;
    float2 wind = float2(octaves(p + u.time), octaves(p - u.time));
    float density = octaves(p + wind);
    return float4(density * density, density, 0.5 + 0.5 * density, 1.0);
}
