// Metal's functions of integers. A char or a short is held in 32 bits; the printer narrows each result again.

T metal_at_run_time(T x) {
    return x;
}

// GLSL's % takes the sign of the divisor.
T metal_remainder(T x, T y) {
    return x - y * (x / y);
}

T metal_popcount(T x) {
    return T(bitCount(U(x) << (32 - BITS)));
}

T metal_clz(T x) {
    return T(min(31 - findMSB(U(x) << (32 - BITS)), BITS));
}

T metal_ctz(T x) {
    return T(min(U(findLSB(x)), uint(BITS)));
}

T metal_reverse_bits(T x) {
    return T(bitfieldReverse(U(x)) >> (32 - BITS));
}

T metal_rotate(T x, T count) {
    U bits = U(x) << (32 - BITS) >> (32 - BITS);
    U left = U(count) & uint(BITS - 1);
    return T(bits << left | bits >> (-left & uint(BITS - 1)));
}

T metal_mulhi(T x, T y) {
    if (BITS < 32) return x * y >> BITS % 32;
    U high, low;
    umulExtended(U(x), U(y), high, low);
    // The product of signed numbers differs by the other factor for each negative one.
    return T(high) - (x >> 31 >> 1 & y) - (y >> 31 >> 1 & x);
}

RS metal_float_from_bits(S bits) {
    return RS(uintBitsToFloat(bits));
}

RS metal_half_from_bits(S bits) {
    return RS(unpackHalf2x16(bits).x);
}
