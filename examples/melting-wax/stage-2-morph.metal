// Stage 2 · One shape into the next
// Distances are numbers, so they can be blended. A star opens into a flower, a ring and a pentagon.

// @param tempo 80 40 160 Drips to a minute; the shape changes on every fourth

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

// Warm inside and cool outside, with a line at every tenth of a unit.
float3 contours(float d, float pixel) {
    float3 color = mix(float3(1.0, 0.55, 0.3), float3(0.2, 0.12, 0.36), smoothstep(-pixel, pixel, d));
    float line = abs(fract(d * 10.0 + 0.5) - 0.5) / 10.0;
    return color + 0.2 * (1.0 - smoothstep(0.0, 2.0 * pixel, line)) * exp(-1.5 * abs(d));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float pixel = 2.0 / min(u.resolution.x, u.resolution.y);
    float2 point = (uv - 0.5) * u.resolution * pixel;
    float d = morphing(point / 1.6, u.time * p.tempo / 240.0) * 1.6;
    return float4(contours(d, pixel), 1.0);
}
