// Drag to orbit.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    pose();
    vec3 offset = look.eye - look.target;
    float yaw = atan(offset.x, offset.z + 1e-12) + turnsPerSecond * 6.2831853 * iTime;
    float pitch = atan(offset.y, length(offset.xz));
    if (iMouse.z != 0.0) {
        vec2 turn = iMouse.xy / iResolution.xy - 0.5;
        yaw -= 6.2831853 * turn.x;
        pitch = clamp(pitch - 3.0 * turn.y, -1.55, 1.55);
    }
    vec3 eye = look.target + length(offset) * vec3(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch));

    Ray ray = cameraRay(eye, fragCoord, iResolution.xy);
    float toGround = groundDistance(ray);
    float toShape = trace(ray, toGround);
    uint record = 0u;
    vec4 color = shade(ray, min(toShape, toGround), toShape == missed, true, record);
    fragColor = vec4(encodedAsSrgb(color.rgb + look.background * (1.0 - color.a)), 1.0);
}
