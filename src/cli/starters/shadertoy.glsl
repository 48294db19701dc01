// As on Shadertoy: iTime, iResolution and iMouse are there already.

// @param petals 6 2 16 Petals of the flower
uniform int petals;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 place = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    float rim = 0.55 + 0.2 * cos(atan(place.y, place.x) * float(petals) + iTime);
    float glow = 0.03 / abs(length(place) - rim);
    fragColor = vec4(tanh(glow * vec3(3.0, 1.3, 0.6)), 1.0);
}
