// @episode 1 Sparks
// @length 20
// @still 4
// @teaches Buffers, kernels and atomics
//
// Particles fall toward a moving point. The picture counts how many are in each pixel.

// @rate 60
// @buffer particles 100000
// @buffer counts picture
// @pass scatter once
// @pass clear
// @pass move
// @param pull 0.3 0.0 2.0 How hard the point pulls
// @param drag 0.03 0.0 2.0 How fast the particles slow down

struct Particle {
    float2 place;
    float2 speed;
};

// A kernel runs once for each element of the first buffer that it can write. Arguments are buffers by name.
kernel void scatter(device Particle* particles, uint id [[thread_position_in_grid]]) {
    float angle = 6.2831853 * float(id * 2654435769u) / 4294967296.0;
    float2 outward = float2(cos(angle), sin(angle));
    particles[id] = {outward * 0.6 * sqrt(id / 100000.0), 0.3 * float2(-outward.y, outward.x)};
}

kernel void clear(device uint* counts, uint id [[thread_position_in_grid]]) {
    counts[id] = 0;
}

kernel void move(device Particle* particles, device atomic_uint* counts, constant Uniforms& u, constant Params& p,
                 uint id [[thread_position_in_grid]]) {
    device Particle& particle = particles[id];
    float2 toward = 0.15 * sin(u.time * float2(0.7, 1.1)) - particle.place;
    particle.speed += u.timeDelta * (p.pull * toward / (length(toward) + 0.1) - p.drag * particle.speed);
    particle.place += u.timeDelta * particle.speed;

    float2 pixel = 0.5 * u.resolution + particle.place * min(u.resolution.x, u.resolution.y);
    if (any(pixel < 0.0) || any(pixel >= u.resolution)) return;
    // Many threads may land in one pixel, so the sum must be atomic.
    atomic_fetch_add_explicit(&counts[uint(pixel.y) * uint(u.resolution.x) + uint(pixel.x)], 1, memory_order_relaxed);
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, device const uint* counts) {
    uint2 pixel = uint2(uv * u.resolution);
    float density = counts[pixel.y * uint(u.resolution.x) + pixel.x] * u.resolution.x * u.resolution.y / 5e5;
    return float4(1.0 - exp(-density * float3(1.2, 0.5, 0.2) - float3(0.02, 0.02, 0.06)), 1.0);
}
