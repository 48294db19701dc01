// Texture samples, against a longer loop of arithmetic.

float blur(vec2 p) {
#ifdef WITHOUT_blur
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 24; i++) sum += textureLod(iChannel0, p + 0.01 * float(i), 0.0).r;
    return sum;
}

float grid(vec2 p) {
#ifdef WITHOUT_grid
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 80; i++) sum += min(fract(p.x * float(i)), fract(p.y * float(i)));
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(blur(p), grid(p), 0.0, 1.0);
}
