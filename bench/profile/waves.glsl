// A few sines, against more lines of plain arithmetic.

float waves(vec2 p) {
#ifdef WITHOUT_waves
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 40; i++) sum += sin(p.x * float(i) + p.y);
    return sum;
}

float rings(vec2 p) {
#ifdef WITHOUT_rings
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 60; i++) sum += abs(p.x * float(i) - p.y);
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(waves(p), rings(p), 0.0, 1.0);
}
