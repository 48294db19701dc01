// @episode 1 Pebbles
// @length 20
// @still 2
// @teaches Ray marching a distance field
//
// A ball melts into a rounded box, on a floor.

// @param blend 0.35 0.01 1.0 How far the shapes reach to join
// @param orbit 0.3 -1.0 1.0 How fast the camera circles

// The distance from a point to the nearest surface: negative inside. Change this to change the scene.
float map(float3 point, float time, float blend) {
    float ball = distance(point, float3(1.1 * sin(time), 0.9, 0.0)) - 0.5;
    float box = length(max(abs(point - float3(0.0, 0.5, 0.0)) - 0.4, 0.0)) - 0.1;
    float overlap = max(blend - abs(ball - box), 0.0);
    return min(min(ball, box) - overlap * overlap / (4.0 * blend), point.y);
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    auto field = [&](float3 point) { return map(point, u.time, p.blend); };

    float angle = 0.5 + p.orbit * u.time;
    float3 eye = float3(4.0 * sin(angle), 2.2, 4.0 * cos(angle));
    float3 ahead = normalize(float3(0.0, 0.6, 0.0) - eye);
    float3 right = normalize(cross(ahead, float3(0.0, 1.0, 0.0)));
    float2 screen = (uv - 0.5) * u.resolution / min(u.resolution.x, u.resolution.y);
    float3 ray = normalize(1.5 * ahead + screen.x * right + screen.y * cross(right, ahead));

    // The distance is always a safe step, so take it until the surface is near.
    float travelled = 0.0;
    for (int turn = 0; turn < 128 && travelled < 30.0; turn++) {
        float gap = field(eye + ray * travelled);
        if (gap < 0.0005 * travelled) break;
        travelled += gap;
    }
    float3 hit = eye + ray * travelled;

    const float2 e = float2(0.002, 0.0);
    float3 normal = normalize(float3(field(hit + e.xyy), field(hit + e.yxy), field(hit + e.yyx)) - field(hit));

    // A ray toward the sun that passes close to a surface is partly in shadow.
    const float3 sun = normalize(float3(0.7, 0.8, 0.3));
    float light = saturate(dot(normal, sun));
    for (float along = 0.05; along < 4.0 && light > 0.0; along *= 1.2) {
        light = min(light, saturate(6.0 * field(hit + sun * along) / along));
    }

    float3 paint = hit.y < 0.01 ? float3(0.35, 0.37, 0.42) : float3(0.9, 0.3, 0.12);
    float3 color = paint * (light * float3(1.0, 0.9, 0.75) + (0.15 + 0.1 * normal.y) * float3(0.7, 0.85, 1.2));
    color = mix(color, float3(0.5, 0.62, 0.8), smoothstep(6.0, 25.0, travelled));
    return float4(pow(color, 1.0 / 2.2), 1.0);
}
