// Divisions and roots, against products.

float lights(vec2 p) {
#ifdef WITHOUT_lights
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 70; i++) sum += 0.01 / length(p - 0.02 * float(i));
    return sum;
}

float bands(vec2 p) {
#ifdef WITHOUT_bands
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 90; i++) sum += max(p.x * float(i), p.y);
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(lights(p), bands(p), 0.0, 1.0);
}
