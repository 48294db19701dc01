// Stage 3 · Let it drip
// A smooth minimum joins shapes as if they were liquid. Drops pull away from the shape and sink into a pool.

// @param tempo 80 40 160 Drips to a minute; the shape changes on every fourth
// @param softness 0.17 0.02 0.3 How far the wax reaches to join other wax

float2 turned(float2 p, float angle) {
    return float2x2(cos(angle), -sin(angle), sin(angle), cos(angle)) * p;
}

// Each shape is a function that gives the distance to its edge: negative inside, positive outside.

// Fold the plane into one half of one point, and measure to the single edge that is left.
float star(float2 p) {
    const float wedge = 2.0 * M_PI_F / 5.0;
    float angle = abs(fract(atan2(p.x, p.y) / wedge + 0.5) - 0.5) * wedge;
    float2 fromTip = length(p) * float2(cos(angle), sin(angle)) - float2(0.42, 0.0);
    float2 edge = 0.2 * float2(cos(0.5 * wedge), sin(0.5 * wedge)) - float2(0.42, 0.0);
    float2 away = fromTip - edge * saturate(dot(fromTip, edge) / dot(edge, edge));
    return copysign(length(away), fromTip.x * edge.y - fromTip.y * edge.x) - 0.05;
}

float ring(float2 p) {
    return abs(length(p) - 0.29) - 0.125;
}

float clover(float2 p) {
    return length(abs(p) - 0.165) - 0.2;
}

float tile(float2 p) {
    float2 beyond = abs(p) - 0.22;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - 0.11;
}

float shape(int number, float2 p) {
    switch (number & 3) {
        case 0: return star(p);
        case 1: return clover(p);
        case 2: return ring(p);
        default: return tile(p);
    }
}

// Halfway between two distances is a shape halfway between the two shapes.
float morphing(float2 p, float bars) {
    int bar = int(floor(bars));
    p = turned(p, 0.3 * sin(0.5 * M_PI_F * bars));
    return mix(shape(bar, p), shape(bar + 1, p), smoothstep(0.6, 1.0, fract(bars)));
}

// The nearer of two shapes, with a fillet of this width where they meet.
float melt(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * width);
}

constant float pool_level = -0.72;
constant int drips_in_bar = 4;
constant float drips_to_fall = 3.0;

// Where a drip falls, from left to right.
float lane(int drip) {
    const float lanes[8] = {-0.20, 0.12, -0.04, 0.22, -0.14, 0.04, 0.18, -0.24};
    return lanes[drip & 7];
}

// The shape, the drips that leave it, and the pool that they land in. Drip n lands when `drips` reaches n.
float wax(float2 p, float bars, float softness) {
    float drips = bars * float(drips_in_bar);
    float pool = p.y - pool_level + 0.012 * sin(3.0 * p.x + M_PI_F * bars);
    float d = morphing(p - float2(0.0, 0.34), bars);
    for (int drip = int(floor(drips)) - 2; drip <= int(floor(drips)) + 3; drip++) {
        float since = drips - float(drip);
        float fallen = 1.0 + since / drips_to_fall;
        float2 centre = float2(lane(drip), mix(0.16, pool_level, fallen * fallen * fallen));
        float radius = mix(-softness, 0.045 + 0.015 * float(drip & 1), smoothstep(0.0, 0.4, fallen));
        d = melt(d, length((p - centre) * float2(1.0, 0.85)) - radius, softness);

        float reach = abs(p.x - centre.x) - 0.3 * since;
        float ripple = smoothstep(0.0, 0.5, since) * smoothstep(3.0, 0.5, since);
        pool -= 0.022 * ripple * cos(14.0 * reach) * exp(-16.0 * reach * reach);
    }
    return melt(d, pool, softness);
}

// Warm inside and cool outside, with a line at every tenth of a unit.
float3 contours(float d, float pixel) {
    float3 color = mix(float3(1.0, 0.55, 0.3), float3(0.2, 0.12, 0.36), smoothstep(-pixel, pixel, d));
    float line = abs(fract(d * 10.0 + 0.5) - 0.5) / 10.0;
    return color + 0.2 * smoothstep(2.0 * pixel, 0.0, line) * exp(-1.5 * abs(d));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float pixel = 2.0 / min(u.resolution.x, u.resolution.y);
    float2 point = (uv - 0.5) * u.resolution * pixel;
    return float4(contours(wax(point, u.time * p.tempo / 240.0, p.softness), pixel), 1.0);
}
