// Stage 3 · Let it drip
// A smooth minimum joins shapes as if they were liquid. Drops pull away from the shape and sink into a pool.

// @param tempo 80 40 160 Drips to a minute; the shape changes on every fourth
// @param softness 0.17 0.02 0.3 How far the wax reaches to join other wax

float2 turned(float2 p, float angle) {
    return float2x2(cos(angle), -sin(angle), sin(angle), cos(angle)) * p;
}

// Each shape is a function that gives the distance to its edge: negative inside, positive outside.

constant float wedge = 2.0 * M_PI_F / 5.0;

// Fold the plane into half of one of five wedges, so that whatever is drawn there appears all the way round.
float2 folded(float2 p) {
    float angle = abs(fract(atan2(p.x, p.y) / wedge + 0.5) - 0.5) * wedge;
    return length(p) * float2(cos(angle), sin(angle));
}

float star(float2 p) {
    float2 fromTip = folded(p) - float2(0.42, 0.0);
    float2 edge = 0.2 * float2(cos(0.5 * wedge), sin(0.5 * wedge)) - float2(0.42, 0.0);
    float2 away = fromTip - edge * saturate(dot(fromTip, edge) / dot(edge, edge));
    return copysign(length(away), fromTip.x * edge.y - fromTip.y * edge.x) - 0.05;
}

float ring(float2 p) {
    return abs(length(p) - 0.29) - 0.125;
}

float flower(float2 p) {
    return min(length(folded(p) - float2(0.28, 0.0)) - 0.17, length(p) - 0.25);
}

float pentagon(float2 p) {
    float2 fromSide = turned(folded(p), 0.5 * wedge) - float2(0.27, 0.0);
    fromSide.y -= max(fromSide.y, -0.27 * tan(0.5 * wedge));
    return copysign(length(fromSide), fromSide.x) - 0.09;
}

float shape(int number, float2 p) {
    switch (number & 3) {
        case 0: return star(p);
        case 1: return flower(p);
        case 2: return ring(p);
        default: return pentagon(p);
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

constant float poolLevel = -0.72;
constant int dripsInBar = 4;
constant float dripsToFall = 3.0;

// Where a drip falls, from left to right.
float lane(int drip) {
    const float lanes[8] = {-0.20, 0.12, -0.04, 0.22, -0.14, 0.04, 0.18, -0.24};
    return lanes[drip & 7];
}

// The shape, the drips that leave it, and the pool that they land in. Drip n lands when `drips` reaches n.
float wax(float2 p, float bars, float softness) {
    float drips = bars * float(dripsInBar);
    float pool = p.y - poolLevel + 0.012 * sin(3.0 * p.x + M_PI_F * bars);
    float d = morphing(p - float2(0.0, 0.34), bars);
    for (int drip = int(floor(drips)) - 2; drip <= int(floor(drips)) + 3; drip++) {
        float since = drips - float(drip);
        float fallen = 1.0 + since / dripsToFall;
        float2 centre = float2(lane(drip), mix(0.16, poolLevel, fallen * fallen * fallen));
        float radius = mix(-softness, 0.045 + 0.015 * float(drip & 1), smoothstep(0.0, 0.4, fallen));
        d = melt(d, length((p - centre) * float2(1.0, 0.85)) - radius, softness);

        float reach = abs(p.x - centre.x) - 0.3 * since;
        float ripple = smoothstep(0.0, 0.5, since) * (1.0 - smoothstep(0.5, 3.0, since));
        pool -= 0.022 * ripple * cos(14.0 * reach) * exp(-16.0 * reach * reach);
    }

    // Further out, bubbles of wax rise from the pool and thin away to nothing.
    for (int bubble = 0; bubble < 8; bubble++) {
        float age = fract(bars / (3.0 + 0.25 * float(bubble)) + 0.38 * float(bubble));
        float x = (bubble % 2 == 0 ? 1.0 : -1.0) * (0.75 + 0.11 * float(bubble)) + 0.1 * sin(7.0 * age + float(bubble));
        float radius = mix(0.17 - 0.012 * float(bubble), -0.05, age * age);
        float gone = 2.0 * (smoothstep(0.85, 1.0, age) + (1.0 - smoothstep(0.0, 0.06, age)));
        pool = melt(pool, distance(p, float2(x, mix(-1.1, 0.9, age))) - radius + gone, 1.5 * softness);
    }
    return melt(d, pool, softness);
}

// Warm inside and cool outside, with a line at every tenth of a unit.
float3 contours(float d, float pixel) {
    float3 color = mix(float3(1.0, 0.55, 0.3), float3(0.2, 0.12, 0.36), smoothstep(-pixel, pixel, d));
    float line = abs(fract(d * 10.0 + 0.5) - 0.5) / 10.0;
    return color + 0.2 * (1.0 - smoothstep(0.0, 2.0 * pixel, line)) * exp(-1.5 * abs(d));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float pixel = 2.0 / min(u.resolution.x, u.resolution.y);
    float2 point = (uv - 0.5) * u.resolution * pixel;
    return float4(contours(wax(point, u.time * p.tempo / 240.0, p.softness), pixel), 1.0);
}
