"""Episodes with state, which several test files run."""

SHADE = "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return 1; }\n"

# Red is the count of steps, green the last step's frame, and blue its time in sixtieths of a second.
COUNTER = """
// @buffer state 1
// @pass tick
kernel void tick(device uint3& state, constant Uniforms& u) { state = uint3(state.x + 1, u.frame, round(u.time * 60)); }
float4 shade(float2 uv, constant Uniforms& u, constant Params& p, constant uint3& state) {
    return float4(state.x, state.y, state.z, 255) / 255;
}
"""

LIFE = """
// @rate 100
// @buffer cells 37x29
// @pass seed once
// @pass live before=cells after=cells
kernel void seed(texture2d<float, access::write> cells, uint2 id [[thread_position_in_grid]]) {
    bool isAlive = all(id == uint2(1, 0)) || all(id == uint2(2, 1)) || (id.y == 2 && id.x < 3);
    cells.write(float4(isAlive), id);
}
kernel void live(texture2d<float> before, texture2d<float, access::write> after, uint2 id [[thread_position_in_grid]]) {
    uint2 size = uint2(before.get_width(), before.get_height());
    float block = 0;
    for (uint i = 0; i < 9; ++i) block += before.read((id + size + uint2(i % 3, i / 3) - 1) % size).r;
    after.write(float4(block == 3 || (block == 4 && before.read(id).r == 1)), id);
}
float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> cells) {
    return float4(cells.sample(sampler(), uv).rrr, 1);
}
"""

AGENTS = """
// @rate 40
// @buffer agents 3000
// @buffer marks picture
// @buffer trail picture repeat linear
// @pass scatter once
// @pass move
// @pass fade before=trail after=trail
struct Agent { float2 place; float heading; };
kernel void scatter(device Agent* agents, uint id [[thread_position_in_grid]]) {
    agents[id] = {fract(id * float2(0.7548777, 0.5698403)), id * 2.4f};
}
kernel void move(device Agent* agents, device atomic_uint* marks, texture2d<float> trail, constant Uniforms& u,
                 uint id [[thread_position_in_grid]]) {
    device Agent& agent = agents[id];
    auto toward = [&](float turn) { return float2(cos(agent.heading + turn), sin(agent.heading +
            turn)) / u.resolution; };
    auto smell = [&](float turn) { return trail.sample(sampler(), agent.place + 4 * toward(turn)).r; };
    agent.heading += smell(0.5) > smell(-0.5) ? 0.4 : -0.4;
    agent.place = fract(agent.place + toward(0));
    uint2 cell = uint2(agent.place * u.resolution);
    atomic_fetch_add_explicit(&marks[cell.y * uint(u.resolution.x) + cell.x], 1, memory_order_relaxed);
}
kernel void fade(texture2d<float> before, texture2d<float, access::write> after, device uint* marks,
                 constant Uniforms& u, uint2 id [[thread_position_in_grid]]) {
    device uint& count = marks[id.y * uint(u.resolution.x) + id.x];
    after.write(0.9 * before.sample(sampler(), (float2(id) + 0.6) / u.resolution) + 0.03 * count, id);
    count = 0;
}
float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> trail) {
    return float4(trail.sample(sampler(), uv).rrr, 1);
}
"""
