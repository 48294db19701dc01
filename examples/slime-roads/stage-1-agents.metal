// Stage 1 · A million agents
// Keep a place and a heading for each agent in a buffer, move them all in each step, and count them in each pixel.

// @rate 60
// @buffer agents 1000000
// @buffer visits picture
// @pass scatter once
// @pass clear
// @pass move
// @param wobble 0.1 0.0 1.0 How much an agent strays from a straight line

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

kernel void clear(device uint* visits, uint id [[thread_position_in_grid]]) {
    visits[id] = 0;
}

kernel void move(device Agent* agents, device atomic_uint* visits, constant Uniforms& u, constant Params& p,
                 uint id [[thread_position_in_grid]]) {
    if (isIdle(id, u)) return;
    agents[id].heading += p.wobble * (chance(id, u.frame + 3) - 0.5);
    walk(agents[id], 1.5, visits, u);
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, device const uint* visits) {
    return float4(1.0 - exp(-float(visits[numberOf(uint2(uv * u.resolution), u)]) * float3(0.5, 0.35, 0.2)), 1.0);
}
