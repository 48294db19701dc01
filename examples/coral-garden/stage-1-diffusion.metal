// Stage 1 · Drops that spread
// Keep a dish of two chemicals in a texture, and move each cell toward the mean of its neighbours.

// @rate 60
// @buffer dish picture/2 linear mirror
// @pass fill once
// @pass grow before=dish after=dish
// @param pause 0.75 0.25 3.0 Seconds from one drop to the next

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

kernel void grow(texture2d<float> before, texture2d<float, access::write> after, constant Uniforms& u,
                 constant Params& p, uint2 id [[thread_position_in_grid]]) {
    float2 place = placeOf(id, float2(after.get_width(), after.get_height()));
    float2 cell = before.read(id).rg;
    float2 change = float2(1.1, 0.55) * shortfall(before, id);
    float drop = dropAt(place, 1.0 / min(after.get_width(), after.get_height()), u.time, p.pause);
    after.write(float4(mix(cell + change, float2(0.5, 0.3), drop), 0.0, 1.0), id);
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> dish) {
    float coral = saturate(5.0 * dish.sample(sampler(), uv).g);
    return float4(mix(float3(0.03, 0.10, 0.18), float3(1.0, 0.62, 0.50), coral), 1.0);
}
