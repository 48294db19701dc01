// Much plain arithmetic, against a few powers.

float polynomial(vec2 p) {
#ifdef WITHOUT_polynomial
    return p.x;
#endif
    vec2 z = p;
    for (int i = 1; i <= 200; i++) z = z * z.yx * 0.5 + p - z * 0.25;
    return z.x + z.y;
}

float glow(vec2 p) {
#ifdef WITHOUT_glow
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 12; i++) sum += pow(abs(p.x) + 0.1, p.y + float(i));
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(polynomial(p), glow(p), 0.0, 1.0);
}
