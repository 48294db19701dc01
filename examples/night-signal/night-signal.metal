// A tunnel of neon frames, flown through in time to a track that the same file synthesises.
//
// @episode 5 Night Signal
// @length 32
// @short 16 from 8
// @still 18.1
// @teaches Keyframes, following music, and titles
// @category Music video
// @date 2026-12-30
// @tags keyframes, music, polygons, drum synthesis
// @final In time | Tie the light to the drums, and the flight to the beat.

// @param travel 0 0 64 How many frames have gone by
// @animate travel = floor(@beat) + keys(fract(@beat), 0: 0, 1: 1 out) + 0.25 * @beat
// @param glow 0.7 0 3 Brightness of the frames
// @animate glow = glow + 1.3 * @bass
// @param sparks 0.2 0 2 Brightness of the dust
// @animate sparks = sparks + 1.6 * @treble
// @param sides 4 3 8 Corners of a frame
// @animate sides = keys(0: 4, 8: 3 hold, 16: 6 hold, 24: 4 hold)
// @param twist 0 -0.5 0.5 Rotation from one frame to the next
// @animate twist = keys(7: 0, 8.5: 0.16 spring, 15: 0.16, 16.5: -0.09 spring, 23: -0.09, 26: 0.02 ease)
// @param neon #20d0ff The colour of the nearest frames
// @animate neon = keys(7.5: #20d0ff, 8: #ff3c8c, 15.5: #ff3c8c, 16: #ffa028, 23: #ffa028, 26: #20d0ff ease)
// @param sign 0 0 1 How much of the lettering is lit
// @animate sign = keys(24: 0, 26: 1 out)
// @param brightness 0.3 0 1 How far the synthesiser's filter is open
// @animate brightness = keys(0: 0.1, 8: 0.5 in, 16: 1 ease, 24: 0.6, 32: 0.1 out)
// @param volume 0.8 0 1 Loudness of the sound

// @title 1 4 left | Night Signal\nfor three drums and two voices
// @text word size 0.17 | NIGHT\nSIGNAL

constant float tau = 6.2831853;
constant float beatSeconds = 0.5;

float chance(int index) {
    uint bits = uint(index) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca77u;
    return float((bits ^ bits >> 13) >> 8) / 16777216.0;
}

// The distance from the middle of a polygon to the side that runs through this point.
float polygon(float2 at, float sides, float angle) {
    float slice = tau / sides;
    float within = (fract((atan2(at.x, -at.y) + angle) / slice + 0.5) - 0.5) * slice;
    return length(at) * cos(within);
}

// Streaks that fly outwards, one in each of many thin slices.
float dust(float2 at, float travel) {
    float around = (atan2(at.y, at.x) / tau + 0.5) * 180.0;
    int slice = int(around);
    float along = fract(0.25 / (length(at) + 0.03) + 0.35 * travel + chance(slice));
    float streak = smoothstep(0.0, 0.01, along) * exp(-40.0 * along) * step(0.6, chance(slice + 999));
    return streak * (1.0 - smoothstep(0.0, 0.22, abs(fract(around) - 0.5))) * smoothstep(0.05, 0.4, length(at));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> word) {
    float2 at = (uv - 0.5) * u.resolution / min(u.resolution.x, u.resolution.y);
    float3 light = 0.0;
    for (int frame = 0; frame < 12; frame++) {
        float depth = float(frame) + 1.0 - fract(p.travel);
        float scale = 0.12 + 0.62 * depth;
        float2 centre = 0.02 * depth * float2(sin(0.31 * (p.travel + depth)), cos(0.23 * (p.travel + depth))) / scale;
        float away = abs(polygon(at - centre, floor(p.sides), p.twist * depth) - 0.5 / scale) * scale;
        float3 color = mix(p.neon, float3(0.35, 0.1, 1.0), smoothstep(1.0, 7.0, depth));
        float tube = 2.5 * (1.0 - smoothstep(0.002, 0.007 + 0.001 * depth, away));
        tube += 0.006 / (away + 0.012) * exp(-9.0 * away);
        float fade = exp(-0.3 * depth) * (1.0 - smoothstep(9.0, 12.0, depth)) * min(4.0 * depth, 1.0);
        light += (color * color + 0.01) * tube * fade;
    }
    light = light * p.glow + p.sparks * dust(at, p.travel) * (0.5 + 0.5 * p.neon);

    // The letters light up from left to right, and dim the tunnel behind them.
    constexpr sampler smooth(filter::linear);
    float letters = word.sample(smooth, uv).a * smoothstep(0.0, 0.2, 1.2 * p.sign - uv.x);
    light = mix(light * (1.0 - 0.75 * p.sign * exp(-5.0 * dot(at, at))), (0.3 + 2.0 * p.neon) * (0.6 + p.glow), letters);
    return float4(pow(1.0 - exp(-light), 1.0 / 2.2), 1.0);
}

// ---- The track: four bars of A minor, F, C and G, at 120 beats a minute ----------------------------------------------

constant int roots[4] = {45, 41, 48, 43};

float pitch(int note) {
    return 440.0 * exp2(float(note - 69) / 12.0);
}

float hiss(float t) {
    return 2.0 * chance(int(t * 48000.0)) - 1.0;
}

// A sine whose pitch drops from 150 Hz to 48.
float kick(float age) {
    return sin(tau * (48.0 * age + 2.55 * (1.0 - exp(-40.0 * age)))) * exp(-11.0 * age);
}

float snare(float t, float age) {
    return (0.7 * hiss(t) + 0.5 * sin(tau * 210.0 * age)) * exp(-22.0 * age);
}

// The difference of two neighbouring samples of noise keeps only its highs.
float hat(float t, float age) {
    return (hiss(t) - hiss(t - 1.0 / 48000.0)) * exp(-70.0 * age);
}

// A saw wave through a low-pass filter: each overtone is fainter than the last by `open`.
float saw(float phase, float open) {
    return atan2(open * sin(tau * phase), 1.0 - open * cos(tau * phase)) / open;
}

float2 sound(float t, constant Params& p) {
    int beat = int(t / beatSeconds);
    int bar = beat / 4 % 4;
    float age = t - float(beat) * beatSeconds;
    float drums = 0.75 * kick(age);
    if (beat >= 16 && beat % 2 == 1) drums += 0.3 * snare(t, age);
    if (beat >= 8 && age > 0.25) drums += 0.09 * hat(t, age - 0.25);

    // Sixteenth notes climb the chord, and duck under each kick.
    int sixteenth = int(t / 0.125);
    float since = t - float(sixteenth) * 0.125;
    int steps[4] = {0, 7, 12, bar == 0 ? 15 : 16};
    float frequency = pitch(roots[bar] + 12 + steps[sixteenth % 4]);
    float open = 0.15 + 0.75 * p.brightness * exp(-9.0 * since);
    float2 lead = float2(saw(0.997 * frequency * since, open), saw(1.003 * frequency * since, open));
    lead *= smoothstep(0.0, 0.004, since) * (1.0 - smoothstep(0.09, 0.125, since));
    float pad = saw(pitch(roots[bar] + 12) * t, 0.2 + 0.4 * p.brightness) * (1.0 - smoothstep(0.47, 0.5, age));
    float2 voices = (0.13 * lead + 0.08 * pad * smoothstep(0.0, 0.05, age)) * (0.3 + 0.7 * smoothstep(0.0, 0.25, age));
    return p.volume * tanh(drums + voices);
}
