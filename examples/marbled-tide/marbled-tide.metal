// Bands of ink float on water, and two slow currents comb them into marble.
//
// @episode 1 Marbled Tide
// @length 48
// @short 24
// @still 21
// @teaches Gradient noise, domain warping and lighting a flat picture
// @category Fragment
// @date 2026-12-11
// @tags domain warping, noise, marbling, FM synthesis
// @final Thread and light | Raise each band into fine threads, and let a low light catch them.
// @variation Still water | 4 | strength=0.45 bands=9
// @variation Close up | 16 | scale=0.6 relief=1.3
// @variation Storm | 30 | speed=0.3 scale=3 strength=2.2 bands=2

// @param speed 0.06 0.0 0.5 How fast the water moves
// @param scale 1.5 0.5 5.0 How much of the water is in view
// @param strength 1.25 0.0 2.5 How far the currents drag the ink
// @param bands 5.0 1.0 16.0 Bands of ink across the water
// @param relief 0.6 0.0 1.5 How far the threads of ink stand out
// @param volume 0.8 0.0 1.0 Loudness of the sound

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
    float pixel = p.scale / min(u.resolution.x, u.resolution.y);
    float2 source = comb(point, u.time * p.speed, p.strength);
    float band = (source.y + 0.35 * source.x) * p.bands;

    // Threads run along the bands. Where the currents squeeze them finer than a few pixels, they fade out.
    float2 across = float2(dfdx(band), -dfdy(band));
    float threadPhase = 2.0 * M_PI_F * 4.0 * band;
    float visible = 1.0 - smoothstep(0.03, 0.11, length(across));
    float2 steepness = across / pixel / p.bands;
    float2 tilt = p.relief * steepness * (0.45 * visible * cos(threadPhase) + 0.5 * cos(M_PI_F * band));
    float3 normal = normalize(float3(tilt, 1.0));

    float3 light = normalize(float3(-0.5, 0.6, 0.75));
    float glint = pow(saturate(dot(normal, normalize(light + float3(0, 0, 1)))), 48.0);
    float3 color = ink(band) * (0.5 + 0.68 * saturate(dot(normal, light)));
    color += 0.3 * glint * float3(1.0, 0.9, 0.72);
    color *= 1.0 - 0.55 * length_squared(uv - 0.5);
    return float4(color, 1.0);
}

// The sound: four chords that wash into one another, and a glass bell that picks notes out of them.

constant float tau = 2.0 * M_PI_F;
constant float chordSeconds = 6.0;
constant float beatSeconds = 0.375;

// MIDI notes: D major 9, B minor 11, G major 9 and A suspended.
constant int chords[4][5] = {{38, 50, 57, 64, 66}, {35, 50, 57, 62, 64}, {43, 50, 59, 66, 69}, {45, 52, 59, 62, 64}};

float pitch(int chord, int voice) {
    return 440.0 * exp2(float(chords[chord & 3][voice] - 69) / 12.0);
}

// Each voice is a little flat in one ear and sharp in the other, so that it shimmers.
float2 pad(int chord, float t) {
    float2 sum = 0.0;
    for (int voice = 0; voice < 5; voice++) {
        float2 phase = tau * (pitch(chord, voice) + float2(-0.17, 0.17) * float(voice)) * t;
        float breath = 0.75 + 0.25 * sin(0.7 * t + 1.9 * float(voice));
        sum += breath * sin(phase + 0.6 * breath * sin(phase)) / (2.0 + 0.5 * float(voice));
    }
    return sum;
}

// The note struck on this beat, `age` seconds later. Its overtones die away first, as a real bell's do.
float2 bell(int beat, float age) {
    float2 chance = slope(int2(beat, 11));
    if (beat < 4 || chance.x < -0.25) return 0.0;
    float frequency = 2.0 * pitch(int(float(beat) * beatSeconds / chordSeconds), 2 + beat * 2 % 3);
    float phase = tau * frequency * (chance.x > 0.6 ? 2.0 : 1.0) * age;
    float tone = sin(phase + 1.2 * exp(-5.0 * age) * sin(3.0 * phase));
    float envelope = smoothstep(0.0, 0.006, age) * exp(-1.9 * age) * (1.0 - smoothstep(2.0, 3.0, age));
    return tone * envelope * (0.5 + float2(-0.4, 0.4) * chance.y);
}

float2 sound(float t, constant Params& p) {
    int chord = int(floor(t / chordSeconds));
    float turn = 0.25 * tau * smoothstep(0.75, 1.0, fract(t / chordSeconds));
    float2 mixed = 0.17 * (cos(turn) * pad(chord, t) + sin(turn) * pad(chord + 1, t));

    // A bell rings for eight beats, so that many sound at once.
    int now = int(floor(t / beatSeconds));
    for (int beat = now - 7; beat <= now; beat++) {
        mixed += 0.2 * bell(beat, t - float(beat) * beatSeconds);
    }
    return p.volume * smoothstep(0.0, 2.5, t) * tanh(mixed);
}
