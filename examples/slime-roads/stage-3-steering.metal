// Stage 3 · Following the scent
// Turn each agent toward the strongest scent ahead of it, and roads appear.

// @still 1.5
// @rate 60
// @buffer agents 1000000
// @buffer visits picture
// @buffer trail picture linear repeat
// @pass scatter once
// @pass move
// @pass spread before=trail after=trail
// @param reach 18 2 60 How far ahead an agent smells, in pixels
// @param fade 0.15 0.01 0.5 How much of the scent is replaced in each step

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

kernel void move(device Agent* agents, device atomic_uint* visits, texture2d<float> trail, constant Uniforms& u,
                 constant Params& p, uint id [[thread_position_in_grid]]) {
    if (isIdle(id, u)) return;
    steer(agents[id], trail, p.reach, 0.45, 0.3, chance(id, u.frame + 3));
    walk(agents[id], 1.5, visits, u);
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
    return float4(1.0 - exp(-trail.sample(sampler(), uv).r * float3(0.9, 0.7, 0.4)), 1.0);
}
