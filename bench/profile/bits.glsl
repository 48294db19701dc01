// Integer mixing, against logarithms.

float scramble(vec2 p) {
#ifdef WITHOUT_scramble
    return p.x;
#endif
    uint bits = floatBitsToUint(p.x + 3.0 * p.y);
    for (int i = 1; i <= 300; i++) bits = (bits ^ bits >> 15) * 2654435761u + uint(i);
    return float(bits) / 4294967296.0;
}

float decay(vec2 p) {
#ifdef WITHOUT_decay
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 30; i++) sum += log(abs(p.x * p.y) + float(i));
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(scramble(p), decay(p), 0.0, 1.0);
}
