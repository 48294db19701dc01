// A million agents follow one another's scent, and build a net of roads. Each bell sends a wave through it.
//
// @episode 3 Slime Roads
// @length 48
// @short 24
// @still 15
// @teaches Buffers, kernels and atomics
// @category Compute
// @date 2026-12-29
// @tags slime mould, agents, simulation, atomics
// @final Moods and colour | Let crowding and a passing wave change how each agent steers, and draw new roads blue.

// @rate 60
// @buffer agents 1000000
// @buffer visits picture
// @buffer trail picture linear repeat
// @pass scatter once
// @pass move
// @pass spread before=trail after=trail
// @param reach 20 2 60 How far ahead an agent smells, in pixels of a 1080p picture
// @param fade 0.15 0.01 0.5 How much of the scent is replaced in each step
// @param unrest 0.3 0.0 2.0 The share of agents that leave for a random place each second
// @param period 6 2 12 Seconds from one bell to the next
// @param volume 0.8 0.0 1.0 Loudness of the sound

struct Agent {
    float2 place;
    float heading;
};

constant float tau = 2.0 * M_PI_F;

// From 0 to 1. It is made of integers, so it is the same on every device.
float chance(uint a, uint b) {
    uint bits = (a ^ b * 0x9E3779B9u) * 0x85EBCA6Bu;
    bits = (bits ^ bits >> 15) * 0xC2B2AE35u;
    return float((bits ^ bits >> 13) >> 8) / 16777216.0;
}

float2 toward(float heading) {
    return float2(cos(heading), sin(heading));
}

// A small picture gets fewer agents, so that it is no more crowded than a large one.
bool isIdle(uint id, constant Uniforms& u) {
    return 2.0 * id >= u.resolution.x * u.resolution.y;
}

kernel void scatter(device Agent* agents, constant Uniforms& u, uint id [[thread_position_in_grid]]) {
    float heading = tau * chance(id, 1);
    float radius = 0.42 * min(u.resolution.x, u.resolution.y) * sqrt(chance(id, 2));
    agents[id] = {0.5 * u.resolution + radius * toward(heading), heading + 2.0};
}

uint numberOf(uint2 pixel, constant Uniforms& u) {
    return pixel.y * uint(u.resolution.x) + pixel.x;
}

// Moves an agent on, round the edges of the picture, and counts it in the pixel where it lands.
void walk(device Agent& agent, float stride, device atomic_uint* visits, constant Uniforms& u) {
    agent.place = fract((agent.place + stride * toward(agent.heading)) / u.resolution) * u.resolution;
    atomic_fetch_add_explicit(&visits[numberOf(uint2(agent.place), u)], 1, memory_order_relaxed);
}

// An agent smells the trail ahead and to each side, and turns toward the strongest.
void steer(device Agent& agent, texture2d<float> trail, float reach, float angle, float turn, float luck) {
    float2 size = float2(trail.get_width(), trail.get_height());
    auto smell = [&](float side) {
        return trail.read(uint2(fract((agent.place + reach * toward(agent.heading + side)) / size) * size)).r;
    };
    float left = smell(angle), ahead = smell(0.0), right = smell(-angle);
    if (ahead < left && ahead < right) {
        agent.heading += luck < 0.5 ? turn : -turn;
    } else if (ahead < left || ahead < right) {
        agent.heading += left > right ? turn : -turn;
    }
}

// 1 on the crest of the ring that spreads from the middle at each bell, and 0 far from it.
float wave(float2 pixel, constant Uniforms& u, constant Params& p) {
    float radius = distance(pixel, 0.5 * u.resolution) / length(0.5 * u.resolution);
    float behind = 1.8 * fract(u.time / p.period) - 0.25 - radius;
    return exp(-40.0 * behind * behind);
}

// On a busy road an agent hurries and looks far ahead. Alone it creeps, and spins fine threads. The wave scatters it.
kernel void move(device Agent* agents, device atomic_uint* visits, texture2d<float> trail, constant Uniforms& u,
                 constant Params& p, uint id [[thread_position_in_grid]]) {
    if (isIdle(id, u)) return;
    device Agent& agent = agents[id];
    // A few leave for anywhere, or all would end up on one road.
    uint seed = u.frame * 4 + 3;
    if (chance(id, seed + 1) < p.unrest * u.timeDelta * smoothstep(0.0, 10.0, u.time)) {
        agent.place = u.resolution * float2(chance(id, seed + 2), chance(id, seed + 3));
    }
    float scale = max(min(u.resolution.x, u.resolution.y) / 1080.0, 0.3);
    float crowd = smoothstep(0.2, 2.0, trail.read(uint2(agent.place)).r);
    float stirred = wave(agent.place, u, p);
    float temper = chance(id, 0);
    float reach = p.reach * scale * mix(0.3, 1.0 + 2.0 * temper * temper, crowd);
    steer(agent, trail, reach, mix(0.4, 1.0, stirred), mix(0.33, 0.1, stirred), chance(id, seed));
    walk(agent, scale * (mix(1.0, 2.4, crowd) + stirred), visits, u);
}

// Four samples between the texels blur a block of nine. Red is the scent, and green a longer memory of it.
kernel void spread(texture2d<float> before, texture2d<float, access::write> after, device uint* visits,
                   constant Uniforms& u, constant Params& p, uint2 id [[thread_position_in_grid]]) {
    float scent = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        scent += 0.25 * before.sample(sampler(), (float2(id) + float2(corner & 1, corner >> 1)) / u.resolution).r;
    }
    device uint& count = visits[numberOf(id, u)];
    scent = mix(scent, sqrt(float(count)), p.fade);
    count = 0;
    after.write(float4(scent, mix(before.read(id).g, scent, 0.03), 0.0, 1.0), id);
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> trail) {
    float2 here = trail.sample(sampler(), uv).rg;
    float settled = min(here.r, here.g);
    float3 light = settled * settled * float3(0.62, 0.27, 0.05);
    light += (here.r - settled) * float3(0.10, 0.55, 0.62);
    light += here.g * float3(0.10, 0.03, 0.16);
    light *= 1.0 + 0.6 * wave(uv * u.resolution, u, p);
    light *= 1.15 - 1.1 * length_squared(uv - 0.5);
    return float4(1.0 - exp(-light - float3(0.012, 0.012, 0.035)), 1.0);
}

// The sound keeps the wave's clock: a bell as it sets out, and small notes that scatter as it passes.

// MIDI notes of D Dorian: a root for each bell, and a scale above it.
constant int roots[4] = {38, 41, 36, 43};
constant int scaleNotes[8] = {62, 65, 67, 69, 72, 74, 76, 81};

float pitch(int note) {
    return 440.0 * exp2(float(note - 69) / 12.0);
}

// The partials of a bell are not whole multiples, and the high ones die first.
float bell(float frequency, float age) {
    const float partials[4] = {1.0, 2.0, 2.76, 5.4};
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        sum += sin(tau * frequency * partials[i] * age) * exp(-0.7 * partials[i] * age) / (1.0 + i);
    }
    return sum * smoothstep(0.0, 0.006, age);
}

float2 sound(float t, constant Params& p) {
    int count = int(floor(t / p.period));
    float share = fract(t / p.period);
    float root = pitch(roots[count & 3]);
    float2 drone = sin(tau * (root + float2(0.15, -0.15)) * t) + 0.4 * sin(tau * (3.0 * root + float2(-0.3, 0.3)) * t);
    float2 mixed = 0.13 * drone * sin(M_PI_F * share);
    mixed += 0.24 * bell(4.0 * root, share * p.period) * (1.0 - smoothstep(0.8, 1.0, share));

    float beat = p.period / 32.0;
    int now = int(floor(t / beat));
    for (int note = max(now - 7, 0); note <= now; note++) {
        float age = t - note * beat;
        float swell = sin(M_PI_F * (note & 31) / 32.0);
        float side = chance(note, 5);
        float tone = bell(pitch(scaleNotes[int(8.0 * chance(note, 4))]), age) * exp(-3.0 * age);
        mixed += 0.11 * swell * swell * (1.0 - smoothstep(6.0, 8.0, age / beat)) * tone * float2(side, 1.0 - side);
    }
    return p.volume * tanh(mixed);
}
