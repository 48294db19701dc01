// The field of a ray march, against its shading.

float field(vec3 q) {
#ifdef WITHOUT_field
    return 0.01;
#endif
    q = abs(mod(q, 2.0) - 1.0);
    return max(length(q) - 0.7, min(length(q.xy), length(q.yz)) - 0.4);
}

float shading(vec2 p) {
#ifdef WITHOUT_shading
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 14; i++) sum += pow(0.5 + 0.5 * sin(p.x * float(i)), 8.0 + p.y);
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    vec3 ray = normalize(vec3(p, 1.5));
    float t = 0.0;
    for (int i = 0; i < 64; i++) t += field(ray * t + 0.3);
    color = vec4(t / 20.0, shading(p), 0.0, 1.0);
}
