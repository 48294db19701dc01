// The simulation that simulation.py times: a million agents that sense, move and deposit, on a trail that diffuses.

// @rate 60
// @buffer agents 1000000
// @buffer visits 1920x1080
// @buffer trail 1920x1080
// @pass scatter once
// @pass move
// @pass diffuse before=trail after=trail

constant uint2 size = uint2(1920, 1080);

struct Agent {
    float2 place;
    float heading;
};

float chance(uint seed) {
    seed = (seed ^ seed >> 15) * 0x85EBCA6Bu;
    seed = (seed ^ seed >> 13) * 0xC2B2AE35u;
    return float(seed >> 8) / 16777216.0;
}

float2 ahead(Agent agent, float turn, float reach) {
    float2 place = agent.place + reach * float2(cos(agent.heading + turn), sin(agent.heading + turn));
    return fract(place / float2(size)) * float2(size);
}

kernel void scatter(device Agent* agents, uint id [[thread_position_in_grid]]) {
    agents[id] = {float2(chance(3 * id), chance(3 * id + 1)) * float2(size), 2.0 * M_PI_F * chance(3 * id + 2)};
}

kernel void move(device Agent* agents, device atomic_uint* visits, texture2d<float> trail,
                 uint id [[thread_position_in_grid]]) {
    Agent agent = agents[id];
    float left = trail.read(uint2(ahead(agent, 0.5, 9.0))).r;
    float middle = trail.read(uint2(ahead(agent, 0.0, 9.0))).r;
    float right = trail.read(uint2(ahead(agent, -0.5, 9.0))).r;
    if (middle < max(left, right)) agent.heading += left > right ? 0.4 : -0.4;
    agent.place = ahead(agent, 0.0, 1.0);
    agents[id] = agent;
    atomic_fetch_add_explicit(&visits[uint(agent.place.y) * size.x + uint(agent.place.x)], 1, memory_order_relaxed);
}

kernel void diffuse(texture2d<float> before, texture2d<float, access::write> after, device uint* visits,
                    uint2 id [[thread_position_in_grid]]) {
    float sum = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) sum += before.read(uint2(int2(id + size) + int2(x, y)) % size).r;
    }
    after.write(float4(0.1 * sum + 0.1 * visits[id.y * size.x + id.x]), id);
    visits[id.y * size.x + id.x] = 0;
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> trail) {
    return float4(1.0 - exp(-trail.sample(sampler(), uv).rrr), 1.0);
}
