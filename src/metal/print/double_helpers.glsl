// The functions that SPIR-V has only in single precision. Each reduces its argument to a range in which a Taylor
// series is good to the last bit of a double. They have no loops, which would count against a device's limit.

T metal_fract(T x) {
    return min(fract(x), 0.99999999999999989);
}

// For |x| up to pi/4.
S metal_sin_series(S x) {
    S z = x * x;
    S sum = 1.0 / 355687428096000.0;
    sum = sum * z - 1.0 / 1307674368000.0;
    sum = sum * z + 1.0 / 6227020800.0;
    sum = sum * z - 1.0 / 39916800.0;
    sum = sum * z + 1.0 / 362880.0;
    sum = sum * z - 1.0 / 5040.0;
    sum = sum * z + 1.0 / 120.0;
    sum = sum * z - 1.0 / 6.0;
    return x + x * z * sum;
}

S metal_cos_series(S x) {
    S z = x * x;
    S sum = 1.0 / 20922789888000.0;
    sum = sum * z - 1.0 / 87178291200.0;
    sum = sum * z + 1.0 / 479001600.0;
    sum = sum * z - 1.0 / 3628800.0;
    sum = sum * z + 1.0 / 40320.0;
    sum = sum * z - 1.0 / 720.0;
    sum = sum * z + 1.0 / 24.0;
    sum = sum * z - 1.0 / 2.0;
    return 1.0 + z * sum;
}

// sin(x + ahead * pi/2). The first three parts of pi/2 have 22 bits, so their products with up to 2^31 quarter turns
// are exact.
S metal_sin_ahead(S x, S ahead) {
    S quarters = roundEven(x * 0.63661977236758134);
    precise S rest = x - quarters * 1.570796012878418 - quarters * 3.139164164167596e-07;
    rest = rest - quarters * 6.223371969669989e-14 - quarters * 2.0222662487959506e-21;
    int quadrant = int(fract((quarters + ahead) * 0.25) * 4.0);
    S size = (quadrant & 1) == 0 ? metal_sin_series(rest) : metal_cos_series(rest);
    return quadrant < 2 ? size : -size;
}

S metal_sin(S x) {
    return metal_sin_ahead(x, 0.0);
}

S metal_cos(S x) {
    return metal_sin_ahead(x, 1.0);
}

S metal_tan(S x) {
    return metal_sin(x) / metal_cos(x);
}

// exp(x) - 1, for |x| up to log(2)/2.
S metal_exp_series(S x) {
    S sum = 1.0 / 6227020800.0;
    sum = sum * x + 1.0 / 479001600.0;
    sum = sum * x + 1.0 / 39916800.0;
    sum = sum * x + 1.0 / 3628800.0;
    sum = sum * x + 1.0 / 362880.0;
    sum = sum * x + 1.0 / 40320.0;
    sum = sum * x + 1.0 / 5040.0;
    sum = sum * x + 1.0 / 720.0;
    sum = sum * x + 1.0 / 120.0;
    sum = sum * x + 1.0 / 24.0;
    sum = sum * x + 1.0 / 6.0;
    sum = sum * x + 1.0 / 2.0;
    return x + x * x * sum;
}

// x * 2^power, in two steps so that it overflows and underflows as it should.
S metal_scale(S x, S power) {
    int first = int(power) / 2;
    precise S part = x * packDouble2x32(uvec2(0, (first + 1023) << 20));
    return part * packDouble2x32(uvec2(0, (int(power) - first + 1023) << 20));
}

S metal_exp(S x) {
    if (isnan(x)) return x;
    x = clamp(x, -800.0, 800.0);
    S power = roundEven(x * 1.4426950408889634);
    precise S rest = x - power * 0.6931471803691238 - power * 1.9082149292705877e-10;
    return metal_scale(1.0 + metal_exp_series(rest), power);
}

S metal_exp2(S x) {
    if (isnan(x)) return x;
    x = clamp(x, -1200.0, 1200.0);
    S power = roundEven(x);
    return metal_scale(1.0 + metal_exp_series((x - power) * 0.69314718055994531), power);
}

S metal_expm1(S x) {
    return abs(x) < 0.34 ? metal_exp_series(x) : metal_exp(x) - 1.0;
}

// z/3 + z^2/5 + ..., for |z| up to 0.072. Both atan and atanh are built on it.
S metal_odd_series(S z) {
    S sum = 1.0 / 27.0;
    sum = sum * z + 1.0 / 25.0;
    sum = sum * z + 1.0 / 23.0;
    sum = sum * z + 1.0 / 21.0;
    sum = sum * z + 1.0 / 19.0;
    sum = sum * z + 1.0 / 17.0;
    sum = sum * z + 1.0 / 15.0;
    sum = sum * z + 1.0 / 13.0;
    sum = sum * z + 1.0 / 11.0;
    sum = sum * z + 1.0 / 9.0;
    sum = sum * z + 1.0 / 7.0;
    sum = sum * z + 1.0 / 5.0;
    sum = sum * z + 1.0 / 3.0;
    return z * sum;
}

S metal_log(S x) {
    if (x == 0.0) return S(uintBitsToFloat(0xff800000u));
    if (isinf(x) && x > 0.0) return x;
    if (isnan(x) || x < 0.0) return S(uintBitsToFloat(0x7fc00000u));
    uvec2 bits = unpackDouble2x32(x);
    S power = S(int(bits.y >> 20) - 1023);
    S mantissa = packDouble2x32(uvec2(bits.x, bits.y & 0xfffffu | 0x3ff00000u));
    if (mantissa > 1.4142135623730950) {
        mantissa *= 0.5;
        power += 1.0;
    }
    S ratio = (mantissa - 1.0) / (mantissa + 1.0);
    return power * 0.69314718055994531 + 2.0 * (ratio + ratio * metal_odd_series(ratio * ratio));
}

S metal_log1p(S x) {
    S ratio = x / (2.0 + x);
    return abs(ratio) < 0.25 ? 2.0 * (ratio + ratio * metal_odd_series(ratio * ratio)) : metal_log(1.0 + x);
}

S metal_log2(S x) {
    return metal_log(x) / 0.69314718055994531;
}

S metal_powr(S x, S y) {
    return metal_exp2(y * metal_log2(x));
}

S metal_atan(S x) {
    S slope = abs(x) > 1.0 ? 1.0 / abs(x) : abs(x);
    bool isTurned = slope > 0.26794919243112270;
    if (isTurned) slope = (slope * 1.7320508075688772 - 1.0) / (slope + 1.7320508075688772);
    S angle = slope + slope * metal_odd_series(-slope * slope) + (isTurned ? 0.52359877559829887 : 0.0);
    return sign(x) * (abs(x) > 1.0 ? 1.5707963267948966 - angle : angle);
}

S metal_atan2(S y, S x) {
    if (x == 0.0) return sign(y) * 1.5707963267948966;
    return metal_atan(y / x) + (x > 0.0 ? 0.0 : y < 0.0 ? -3.1415926535897932 : 3.1415926535897932);
}

S metal_asin(S x) {
    return metal_atan2(x, sqrt((1.0 - x) * (1.0 + x)));
}

S metal_acos(S x) {
    return metal_atan2(sqrt((1.0 - x) * (1.0 + x)), x);
}

S metal_sinh(S x) {
    return 0.5 * (metal_expm1(x) - metal_expm1(-x));
}

S metal_cosh(S x) {
    return 0.5 * (metal_exp(x) + metal_exp(-x));
}

S metal_tanh(S x) {
    S fall = metal_expm1(-2.0 * abs(x));
    return -sign(x) * fall / (fall + 2.0);
}

S metal_asinh(S x) {
    return sign(x) * metal_log1p(abs(x) + x * x / (1.0 + sqrt(x * x + 1.0)));
}

S metal_acosh(S x) {
    return metal_log1p(x - 1.0 + sqrt((x - 1.0) * (x + 1.0)));
}

S metal_atanh(S x) {
    return 0.5 * sign(x) * metal_log1p(2.0 * abs(x) / (1.0 - abs(x)));
}
