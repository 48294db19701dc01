// Costly code that few pixels run, against cheaper code that all do.

float star(vec2 p) {
#ifdef WITHOUT_star
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 300; i++) sum += exp(p.x * p.y * float(i));
    return sum;
}

float sky(vec2 p) {
#ifdef WITHOUT_sky
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 50; i++) sum += sin(p.y * float(i) + p.x);
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(sky(p), length(p) < 0.25 ? star(p) : 0.0, 0.0, 1.0);
}
