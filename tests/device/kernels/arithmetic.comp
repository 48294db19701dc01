// ZERO is 0 in a form that decides who does the arithmetic: generated vector or scalar code, or the interpreter.

RESULTS(uint);
layout(binding = 1) uniform Block { int uniformZero; };

#define I(x) ((x) + ZERO)
#define U(x) ((x) + uint(ZERO))
#define F(x) ((x) + float(ZERO))
#define D(x) ((x) + double(ZERO))
#define L(x) ((x) + int64_t(ZERO))

void integers() {
    CHECK(I(-7) / I(2) == -3 && I(-7) / 2 == -3 && I(2147483647) / I(3) == 715827882 && I(17) % I(5) == 2);
    CHECK(U(4294967295u) / U(7u) == 613566756u && U(4294967295u) % U(7u) == 3u && U(4294967295u) / U(1u) == ~0u);
    CHECK(I(-8) >> I(1) == -4 && U(0x80000000u) >> U(31u) == 1u && I(3) << I(4) == 48 && ~I(5) == -6);
    CHECK(U(1u) < U(0x80000000u) && I(-1) < I(1) && U(5u) >= U(5u) && I(4) <= I(4) && U(65537u) * U(65537u) == 131073u);
    CHECK(abs(I(-4)) == 4 && sign(I(-4)) == -1 && clamp(I(9), -2, 5) == 5 && max(U(~0u), 1u) == ~0u && min(I(-1), 1) == -1);
    CHECK(bitCount(I(0xf0f)) == 8 && bitfieldReverse(U(3u)) == 0xc0000000u);
    CHECK(findLSB(I(40)) == 3 && findMSB(I(40)) == 5 && findMSB(I(-1)) == -1 && findLSB(I(0)) == -1 && findMSB(U(~0u)) == 31);
    CHECK(bitfieldExtract(U(0xabcdu), 4, I(8)) == 0xbcu && bitfieldExtract(I(0xf0), I(4), 4) == -1);
    CHECK(bitfieldInsert(U(0xffffu), 0x12u, I(4), I(8)) == 0xf12fu);
    uint carry, high, low;
    CHECK(uaddCarry(U(~0u), 2u, carry) == 1u && carry == 1u && usubBorrow(U(1u), 2u, carry) == ~0u && carry == 1u);
    umulExtended(U(0x80000001u), 6u, high, low);
    CHECK(high == 3u && low == 6u);
    int signedHigh, signedLow;
    imulExtended(I(-65536), 131072, signedHigh, signedLow);
    CHECK(signedHigh == -2 && signedLow == 0);
}

void longs() {
    CHECK(L(3000000000l) * L(-3l) == -9000000000l && L(-9000000001l) / L(2l) == -4500000000l && L(1l) << I(40) == 1099511627776l);
    CHECK(uint64_t(U(~0u)) + 1ul == 4294967296ul && int64_t(I(-1)) == -1l && int(L(4294967301l)) == 5);
    CHECK(uint64_t(L(-1l)) / 10ul == 1844674407370955161ul && uint64_t(L(-1l)) > 5ul && abs(L(-5000000000l)) == 5000000000l);
    CHECK(double(L(5000000001l)) == 5000000001.0lf && int64_t(D(-6e12lf)) == -6000000000000l && unpackUint2x32(uint64_t(L(4294967298l))) == uvec2(2, 1));
}

void floats() {
    CHECK(floor(F(-1.5)) == -2.0 && ceil(F(-1.5)) == -1.0 && trunc(F(-1.5)) == -1.0 && roundEven(F(2.5)) == 2.0);
    CHECK(fract(F(-1.25)) == 0.75 && mod(F(-1.0), F(4.0)) == 3.0 && sign(F(-3.0)) == -1.0 && sign(F(0.0)) == 0.0);
    CHECK(step(F(1.0), 1.0) == 1.0 && smoothstep(F(1.0), 3.0, 2.0) == 0.5 && mix(F(2.0), 6.0, 0.25) == 3.0);
    CHECK(clamp(F(7.0), F(1.0), F(2.0)) == 2.0 && min(F(1.0), F(2.0)) == 1.0 && fma(F(2.0), 3.0, 4.0) == 10.0);
    CHECK(int(F(-2.75)) == -2 && uint(F(3e9)) == 3000000000u && float(U(4000000000u)) == 4e9 && float(I(-3)) == -3.0);
    CHECK(isnan(intBitsToFloat(I(0x7fc00000))) && isinf(intBitsToFloat(I(0x7f800000))) && !isnan(F(1.0)));
    float whole;
    int exponent;
    CHECK(modf(F(-2.25), whole) == -0.25 && whole == -2.0 && frexp(F(24.0), exponent) == 0.75 && exponent == 5);
    CHECK(ldexp(F(0.75), I(-3)) == 0.09375);
    NEAR(inversesqrt(F(16.0)), 0.25);
    NEAR(degrees(radians(F(1.0))), 1.0);
    CHECK(packUnorm4x8(F(vec4(0.0, 1.0, 0.2, 2.0))) == 0xff33ff00u && packSnorm4x8(F(vec4(-1.0, 1.0, 0.0, 0.0))) == 0x7f81u);
    CHECK(packUnorm2x16(F(vec2(1.0, 0.2))) == 0x3333ffffu && packSnorm2x16(F(vec2(-1.0, 1.0))) == 0x7fff8001u);
    CHECK(packHalf2x16(F(vec2(1.0, -2.5))) == 0xc1003c00u && unpackHalf2x16(U(0x7bff3800u)) == vec2(0.5, 65504.0));
    NEAR(unpackUnorm4x8(U(0xff33ff00u)), vec4(0.0, 1.0, 0.2, 1.0));
    NEAR(unpackSnorm4x8(U(0x7f80u)), vec4(-1.0, 1.0, 0.0, 0.0));
    NEAR(unpackUnorm2x16(U(0x3333ffffu)) + unpackSnorm2x16(U(0x7fff8001u)), vec2(0.0, 1.2));
}

void doubles() {
    CHECK(D(1.0lf) + 1e-12lf > 1.0lf && floor(D(1e12lf) + 0.5lf) == 1e12lf && abs(sqrt(D(2.0lf)) - 1.4142135623730951lf) < 1e-15lf);
    CHECK(int(D(-2147483647.5lf)) == -2147483647 && double(I(16777217)) == 16777217.0lf && float(D(0.5lf)) == 0.5);
    CHECK(unpackDouble2x32(D(1.0lf)) == uvec2(0, 0x3ff00000) && packDouble2x32(U(uvec2(0, 0x40000000))) == 2.0lf);
    CHECK(ldexp(D(1.5lf), I(40)) == 1649267441664.0lf && max(D(-1.0lf), 0.25lf) == 0.25lf && dot(D(dvec2(3, 4)), dvec2(1, 2)) == 11.0lf);
}

void geometry() {
    vec3 v = F(vec3(1.0, 2.0, 2.0));
    NEAR(normalize(v) * length(v), vec3(1.0, 2.0, 2.0));
    NEAR(length(v), 3.0);
    CHECK(cross(v, vec3(0.0, 1.0, 0.0)) == vec3(-2.0, 0.0, 1.0) && reflect(v, vec3(0.0, 1.0, 0.0)) == vec3(1.0, -2.0, 2.0));
    CHECK(faceforward(v, v, v) == -v && refract(F(vec2(0.8, -0.6)), vec2(0.0, 1.0), 2.0) == vec2(0.0));
    NEAR(refract(F(vec2(0.8, -0.6)), vec2(0.0, 1.0), 0.75), vec2(0.6, -0.8));
    CHECK(any(lessThan(v, vec3(1.5))) && !all(lessThan(v, vec3(1.5))) && v[I(1)] == 2.0 && (v + 1.0)[I(0)] == 2.0);
    CHECK(mix(v, vec3(9.0), equal(v, vec3(2.0))) == vec3(1.0, 9.0, 9.0));

    mat2x3 m = F(mat2x3(1, 2, 3, 4, 5, 6));
    CHECK(m * vec2(1, 10) == vec3(41, 52, 63) && vec3(1, 10, 100) * m == vec2(321, 654) && m[I(1)][I(2)] == 6.0);
    CHECK(transpose(m) == mat3x2(1, 4, 2, 5, 3, 6) && transpose(m) * m == mat2(14, 32, 32, 77));
    CHECK(outerProduct(v, vec2(1, 10)) == mat2x3(1, 2, 2, 10, 20, 20));
    CHECK(determinant(F(mat2(1, 2, 3, 4))) == -2.0 && determinant(F(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4))) == 18.0);
    mat4 square = F(mat4(2, 1, 0, 3, 0, 1, 4, 1, 1, 0, 1, 2, 5, 1, 1, 0));
    NEAR(inverse(square) * (square * vec4(1, 2, 3, 4)) / 4.0, vec4(0.25, 0.5, 0.75, 1.0));
}

void main() {
    integers();
    longs();
    floats();
    doubles();
    geometry();
    REPORT;
}
