// Stage 1 · A shape as a distance
// Ask of each pixel how far it is from the edge of a star, and draw the answer as a contour map.

// @param size 1.6 0.5 2.0 Size of the star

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

// Warm inside and cool outside, with a line at every tenth of a unit.
float3 contours(float d, float pixel) {
    float3 color = mix(float3(1.0, 0.55, 0.3), float3(0.2, 0.12, 0.36), smoothstep(-pixel, pixel, d));
    float line = abs(fract(d * 10.0 + 0.5) - 0.5) / 10.0;
    return color + 0.2 * (1.0 - smoothstep(0.0, 2.0 * pixel, line)) * exp(-1.5 * abs(d));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float pixel = 2.0 / min(u.resolution.x, u.resolution.y);
    float2 point = (uv - 0.5) * u.resolution * pixel;
    float d = star(turned(point, 0.2 * u.time) / p.size) * p.size;
    return float4(contours(d, pixel), 1.0);
}
