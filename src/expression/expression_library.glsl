float kiln_mod(float a, float b) { return a - b * floor(a / b); }

float kiln_round(float x) { return sign(x) * floor(abs(x) + 0.5); }

float kiln_mix(float a, float b, float share) { return a + (b - a) * share; }

float kiln_smoothstep(float from, float to, float x) {
    if (from == to) return x < from ? 0.0 : 1.0;
    float share = clamp((x - from) / (to - from), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

float kiln_pow(float base, float power) {
    if (power == 0.0) return 1.0;
    return (base < 0.0 && kiln_mod(power, 2.0) == 1.0 ? -1.0 : 1.0) * pow(abs(base), power);
}

float kiln_random(float x) {
    uint bits = uint(kiln_mod(floor(x), 1048576.0)) + 1u;
    for (int i = 0; i < 3; ++i) {
        bits *= 2654435769u;
        bits ^= bits >> 15;
    }
    return float(bits >> 8) / 16777216.0;
}

float kiln_noise(float x) {
    return 2.0 * kiln_mix(kiln_random(x), kiln_random(x + 1.0), kiln_smoothstep(0.0, 1.0, fract(x))) - 1.0;
}

float kiln_easeEase(float share) { return share * share * (3.0 - 2.0 * share); }

float kiln_easeIn(float share) { return share * share; }

float kiln_easeOut(float share) { return share * (2.0 - share); }

float kiln_easeSpring(float share) { return 1.0 - exp(-5.0 * share) * cos(14.137167 * share); }

float kiln_bezierAxis(float first, float second, float t) {
    return 3.0 * (1.0 - t) * t * ((1.0 - t) * first + t * second) + t * t * t;
}

float kiln_easeBezier(float share, float x1, float y1, float x2, float y2) {
    float t = 0.0;
    float stride = 0.5;
    for (int i = 0; i < 24; ++i) {
        if (kiln_bezierAxis(x1, x2, t + stride) <= share) t += stride;
        stride *= 0.5;
    }
    return kiln_bezierAxis(y1, y2, t);
}
