// Drops fall into a dish, and each grows into coral by reaction and diffusion. Each drop plucks a string.
//
// @episode 4 Coral Garden
// @length 48
// @short 24
// @still 14
// @teaches Reaction-diffusion in a texture that lasts
// @category Compute
// @date 2026-12-29
// @tags reaction-diffusion, Gray-Scott, simulation, texture buffers
// @final Light under water | Read the coral as a height, and give it a shadow, a highlight and its season's colour.

// @rate 60
// @buffer dish picture/2 linear mirror
// @pass fill once
// @pass grow before=dish after=dish steps 12
// @param pause 0.75 0.25 3.0 Seconds from one drop to the next
// @param tide 0.26 0.0 1.0 How fast the seasons pass
// @param volume 0.8 0.0 1.0 Loudness of the sound

// How far a cell is below the mean of its neighbours. The four samples fall between cells, so they cover all eight.
float2 shortfall(texture2d<float> dish, uint2 cell) {
    float2 size = float2(dish.get_width(), dish.get_height());
    float2 mean = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        mean += 0.25 * dish.sample(sampler(), (float2(cell) + float2(corner & 1, corner >> 1)) / size).rg;
    }
    return mean - dish.read(cell).rg;
}

// From the middle of the dish, where its shorter side is 1 long.
float2 placeOf(uint2 cell, float2 size) {
    return (float2(cell) + 0.5 - 0.5 * size) / min(size.x, size.y);
}

// Red is the food, and green the coral that eats it.
kernel void fill(texture2d<float, access::write> dish, uint2 id [[thread_position_in_grid]]) {
    dish.write(float4(1.0, 0.0, 0.0, 1.0), id);
}

// Drop n lands at the time n * pause. Each is a golden angle round from the last, like the seeds of a sunflower.
float2 landing(int drop) {
    float angle = 2.3999632 * drop;
    return 0.125 * sqrt(float(drop % 16)) * float2(1.5 * cos(angle), 0.85 * sin(angle));
}

// A drop of only a few cells would starve.
float dropAt(float2 place, float cellWidth, float time, float pause) {
    bool isLanding = fract(time / pause) * pause < 0.05;
    return isLanding && distance(place, landing(int(time / pause))) < max(0.025, 5.0 * cellWidth) ? 1.0 : 0.0;
}

// The feed and kill rates. A tide carries each place from branches through mazes to spots, and back.
float2 climate(float2 place, float time, float tide) {
    float season = 0.5 - 0.5 * cos(tide * time - 2.5 * length(place) + 0.8 * sin(3.0 * place.x + 2.0 * place.y));
    float feed = mix(0.056, 0.028, season);
    return float2(feed, mix(0.0622, 0.0575, season) + 0.0045 * smoothstep(0.45, 1.0, length(place)));
}

kernel void grow(texture2d<float> before, texture2d<float, access::write> after, constant Uniforms& u,
                 constant Params& p, uint2 id [[thread_position_in_grid]]) {
    float2 place = placeOf(id, float2(after.get_width(), after.get_height()));
    float2 cell = before.read(id).rg;
    float2 change = float2(1.1, 0.55) * shortfall(before, id);
    float2 rates = climate(place, u.time, p.tide);
    float eaten = cell.r * cell.g * cell.g;
    change += float2(rates.x * (1.0 - cell.r) - eaten, eaten - (rates.x + rates.y) * cell.g);
    float drop = dropAt(place, 1.0 / min(after.get_width(), after.get_height()), u.time, p.pause);
    after.write(float4(mix(cell + change, float2(0.5, 0.3), drop), 0.0, 1.0), id);
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> dish) {
    float2 cell = 1.0 / float2(dish.get_width(), dish.get_height());
    auto height = [&](float x, float y) { return dish.sample(sampler(), uv + cell * float2(x, y)).g; };
    float2 place = (uv - 0.5) * u.resolution / min(u.resolution.x, u.resolution.y);

    // The water: darker in the coral's shadow, with ripples of light and a ring round the last drop.
    float2 bent = 9.0 * place + sin(7.0 * place.yx + u.time * float2(0.5, 0.7));
    float ripples = pow(1.0 - 0.5 * abs(sin(bent.x) + sin(bent.y)), 5.0);
    float age = fract(u.time / p.pause);
    float ring = distance(place, landing(int(u.time / p.pause))) - 0.16 * sqrt(age);
    float glint = 0.5 * (1.0 - age) * (1.0 - age) * exp(-9000.0 * ring * ring);
    float3 water = mix(float3(0.03, 0.26, 0.34), float3(0.01, 0.05, 0.14), smoothstep(0.0, 1.0, length(place)));
    water *= (1.0 + 0.35 * ripples) * (1.0 - 0.7 * smoothstep(0.05, 0.3, height(-1.5, 2.0)));

    float season = (0.056 - climate(place, u.time, p.tide).x) / 0.028;
    float3 tint = mix(float3(1.0, 0.36, 0.38), float3(1.0, 0.74, 0.36), season);
    float3 normal = normalize(float3(height(-1, 0) - height(1, 0), height(0, -1) - height(0, 1), 0.16));
    float facing = saturate(dot(normal, normalize(float3(-0.45, 0.6, 0.65))));
    float3 coral = mix(float3(0.30, 0.08, 0.26), tint, facing) * (0.95 + 0.2 * ripples) + 0.3 * pow(facing, 30.0);

    return float4(mix(water, coral, smoothstep(0.13, 0.19, height(0, 0))) + glint, 1.0);
}

// The sound: a plucked note for each drop, over a chord that opens and closes with the tide.

constant float tau = 2.0 * M_PI_F;

// MIDI notes of E major pentatonic. Drops that land higher in the picture take later ones.
constant int notes[10] = {56, 59, 61, 64, 66, 68, 71, 73, 76, 78};

float pitch(int note) {
    return 440.0 * exp2(float(note - 69) / 12.0);
}

// A string is brightest as it is let go.
float pluck(float frequency, float age) {
    float phase = tau * frequency * age;
    return sin(phase + 1.4 * exp(-5.0 * age) * sin(phase)) * exp(-1.8 * age) * smoothstep(0.0, 0.004, age);
}

float2 sound(float t, constant Params& p) {
    float open = 0.5 - 0.5 * cos(p.tide * t);
    float2 mixed = 0.0;
    const int chord[4] = {40, 47, 56, 63};
    for (int voice = 0; voice < 4; voice++) {
        float2 phase = tau * (pitch(chord[voice]) + float2(0.2, -0.2) * cos(2.0 * voice)) * t;
        mixed += 0.06 * sin(phase + open * sin(phase)) * smoothstep(0.0, 3.0, t);
    }
    int now = int(floor(t / p.pause));
    for (int drop = max(now - 5, 0); drop <= now; drop++) {
        float2 place = landing(drop);
        float age = t - drop * p.pause;
        float tone = pluck(pitch(notes[int(5.0 + 11.0 * place.y)]), age) * (1.0 - smoothstep(5.0, 6.0, age / p.pause));
        mixed += 0.3 * tone * (0.5 + float2(-0.6, 0.6) * place.x);
    }
    return p.volume * tanh(mixed);
}
