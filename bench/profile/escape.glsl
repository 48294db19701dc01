// A loop that most pixels leave early, against a short one that all finish.

float escape(vec2 p) {
#ifdef WITHOUT_escape
    return p.x;
#endif
    vec2 z = p;
    int i = 0;
    for (; i < 2000 && dot(z, z) < 4.0; i++) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p + 1.2;
    return float(i) / 20.0;
}

float stripes(vec2 p) {
#ifdef WITHOUT_stripes
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 90; i++) sum += cos(p.y * float(i) + p.x);
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(escape(p), stripes(p), 0.0, 1.0);
}
