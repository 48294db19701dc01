// Matrix products, against angles.

float folds(vec2 p) {
#ifdef WITHOUT_folds
    return p.x;
#endif
    mat3 turn = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    vec3 q = vec3(p, 0.2);
    for (int i = 1; i <= 40; i++) q = abs(turn * q) - 0.3;
    return q.x + q.y + q.z;
}

float petals(vec2 p) {
#ifdef WITHOUT_petals
    return p.x;
#endif
    float sum = 0.0;
    for (int i = 1; i <= 80; i++) sum += atan(p.y + 0.1 * float(i), p.x);
    return sum;
}

void mainImage(out vec4 color, in vec2 coord) {
    vec2 p = (2.0 * coord - iResolution.xy) / iResolution.y;
    color = vec4(folds(p), petals(p), 0.0, 1.0);
}
