// A small hash that is called often, against a larger function that is called once.

float hash(vec2 p) {
#ifdef WITHOUT_hash
    return p.x;
#endif
    return fract(sin(dot(p, vec2(27.1, 61.7))) * 4913.3);
}

float swirl(vec2 p) {
#ifdef WITHOUT_swirl
    return p.x;
#endif
    p *= 2.0;
    for (int i = 1; i <= 10; i++) p += 0.3 * cos(p.yx * float(i));
    return p.x + p.y;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    float sum = 0.0;
    for (int i = 0; i < 100; i++) sum += hash(p + float(i));
    color = vec4(sum / 100.0, swirl(p), 0.0, 1.0);
}
