// Functions that GLSL ES gained after 3.00. FLOAT, INT and UINT stand for a scalar and for each vector.

FLOAT fma(FLOAT a, FLOAT b, FLOAT c) { return a * b + c; }
FLOAT ldexp(FLOAT x, INT power) { return x * exp2(FLOAT(power)); }

FLOAT frexp(FLOAT x, out INT power) {
    UINT bits = floatBitsToUint(x);
    INT isSome = INT(abs(sign(x)));
    power = (INT(bits >> 23 & 255u) - 126) * isSome;
    return uintBitsToFloat(bits & 0x807fffffu | 0x3f000000u) * FLOAT(isSome);
}

UINT bitfieldExtract(UINT x, int at, int count) { return count == 0 ? UINT(0) : x << (32 - at - count) >> (32 - count); }
INT bitfieldExtract(INT x, int at, int count) { return count == 0 ? INT(0) : x << (32 - at - count) >> (32 - count); }

UINT bitfieldInsert(UINT x, UINT part, int at, int count) {
    uint mask = count == 0 ? 0u : 0xffffffffu >> (32 - count) << at;
    return x & ~mask | part << at & mask;
}
INT bitfieldInsert(INT x, INT part, int at, int count) { return INT(bitfieldInsert(UINT(x), UINT(part), at, count)); }

UINT bitfieldReverse(UINT x) {
    UINT reversed = UINT(0);
    for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | x >> bit & 1u;
    return reversed;
}
INT bitfieldReverse(INT x) { return INT(bitfieldReverse(UINT(x))); }

INT bitCount(UINT x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return INT(((x + (x >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}
INT bitCount(INT x) { return bitCount(UINT(x)); }

INT findMSB(UINT x) {
    for (int shift = 1; shift < 32; shift *= 2) x |= x >> shift;
    return bitCount(x) - 1;
}
INT findMSB(INT x) { return findMSB(UINT(x ^ x >> 31)); }
INT findLSB(UINT x) { return findMSB(x & (~x + 1u)); }
INT findLSB(INT x) { return findLSB(UINT(x)); }

void umulExtended(UINT a, UINT b, out UINT high, out UINT low) {
    UINT middle = (a >> 16) * (b & 0xffffu) + ((a & 0xffffu) * (b & 0xffffu) >> 16);
    high = (a >> 16) * (b >> 16) + (middle >> 16) + ((a & 0xffffu) * (b >> 16) + (middle & 0xffffu) >> 16);
    low = a * b;
}

uint packUnorm4x8(vec4 x) {
    uvec4 bytes = uvec4(round(clamp(x, 0.0, 1.0) * 255.0)) << uvec4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}
vec4 unpackUnorm4x8(uint x) { return vec4(uvec4(x) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }
