#include "check.inc"

bool note(thread int& log, int digit, bool result) {
    log = log * 10 + digit;
    return result;
}

int classify(int n) {
    int score = 0;
    switch (n) {
        int late;
        case 0: score += 1;
        case 1:
        case 2: {
            late = 10;
            score += late;
            break;
        }
        default: score = -1;
        case 7:;
    }
    return score;
}

// GLSL keeps these names for itself.
float texture(float input, float sample, float vec2, float a__b, float gl_x, float metal_fract, float é) {
    float filter = input + sample, out = vec2 + a__b, mod = gl_x + fract(metal_fract), main = é;
    return filter + out + mod + main;
}

void run(thread Checks& checks) {
    const bool yes = checks.one == 1;
    int log = 0;
    CHECK((note(log, 1, !yes) && note(log, 2, yes)) || note(log, 3, yes) || note(log, 4, yes));
    CHECK(log == 13);
    log = 0;
    CHECK(yes ? note(log, 5, true) : note(log, 6, false));
    CHECK(log == 5);

    int i = 0, a[3] = {};
    a[i++] += 4;
    a[i] = i++;
    CHECK(a[0] == 4 && a[1] == 0 && a[2] == 1);
    int b = i--, c = --i;
    CHECK(b == 2 && c == 0 && (b = c = 5) == 5);

    int turns = 0;
    for (int n = 0; n++ < 5; turns += note(log, 0, true) ? 1 : 0) {
        if (n % 2) continue;
        turns += 10;
    }
    CHECK(turns == 25);
    i = 3, turns = 0;
    do {
        if (i == 2) continue;
        ++turns;
    } while (--i);
    CHECK(turns == 2);
    while (int left = 4 - turns) turns += left > 0;
    CHECK(turns == 4);

    int zero = !yes;
    CHECK(classify(zero) == 11 && classify(zero + 2) == 10 && classify(zero + 5) == -1 && classify(zero + 7) == 0);
    float shadowed = 1;
    {
        float outer = shadowed;
        float shadowed = outer + 1;
        CHECK(shadowed == 2);
    }
    CHECK(shadowed == 1 && texture(1, 1, 1, 1, 1, 1.5, 1) == 6.5);
}
