// Functions made only of what Vulkan requires to be exact or correctly rounded: sums, products, comparisons, floor and
// operations on bits. So every device gives the same bits.

// The upper 12 bits of the 24, so that the product of two such parts is exact.
float upperPart(const float x) { return intBitsToFloat(floatBitsToInt(x) & ~0xFFF); }

// Dekker's product. For use where c nearly cancels it, which makes the first sum exact too.
float addExactProduct(const float a, const float b, const float c) {
    float aHigh = upperPart(a);
    float bHigh = upperPart(b);
    float aLow = a - aHigh;
    float bLow = b - bHigh;
    return c + aHigh * bHigh + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

#include "program/library/packing.glsl"
#include "program/library/transcendental.glsl"

int biasedExponent(const float x) { return floatBitsToInt(x) >> 23 & 0xFF; }
bool isOrdinary(const float x) { return uint(biasedExponent(x) - 1) < 254u; }
// From 1 up to 2.
float significand(const float x) { return intBitsToFloat(floatBitsToInt(x) & 0x7FFFFF | 0x3F800000); }
float twoToThe(const int exponent) { return intBitsToFloat(exponent + 127 << 23); }

// Newton's iteration for the reciprocal, then a correction by the exact remainder, so that 6 / 3 is 2.
float quotient(const float a, const float b) {
    float top = significand(a);
    float bottom = significand(b);
    float reciprocal = (0.32323232 * bottom - 1.45454545) * bottom + 2.12121212;
    reciprocal *= 2.0 - bottom * reciprocal;
    reciprocal *= 2.0 - bottom * reciprocal;
    float estimate = top * reciprocal;
    float scaled = estimate + addExactProduct(-estimate, bottom, top) * reciprocal;
    int exponent = biasedExponent(a) - biasedExponent(b);
    int firstHalf = max(exponent >> 1, -126);
    float ordinary = timesSignOf(timesSignOf(scaled * twoToThe(firstHalf) * twoToThe(exponent - firstHalf), a), b);

    float factor = biasedExponent(b) == 0 ? timesSignOf(infinity(), b) : abs(b) == infinity() ? timesSignOf(0.0, b) : b;
    float flushed = biasedExponent(a) == 0 ? timesSignOf(0.0, a) : a;
    return isOrdinary(a) && isOrdinary(b) ? ordinary : flushed * factor;
}

float squareRoot(const float x) {
    int exponent = biasedExponent(x) - 127;
    float square = significand(x) * twoToThe(exponent & 1);
    float inverse = intBitsToFloat(0x5F375A86 - (floatBitsToInt(square) >> 1));
    inverse *= 1.5 - 0.5 * square * inverse * inverse;
    inverse *= 1.5 - 0.5 * square * inverse * inverse;
    inverse *= 1.5 - 0.5 * square * inverse * inverse;
    float estimate = square * inverse;
    float root = (estimate + addExactProduct(-estimate, estimate, square) * 0.5 * inverse) * twoToThe(exponent >> 1);
    return biasedExponent(x) == 0 ? timesSignOf(0.0, x) : x < 0.0 ? notANumber() : isOrdinary(x) ? root : x;
}

float inverseRoot(const float x) { return quotient(1.0, squareRoot(x)); }

// Compilers multiply out small whole powers, and shaders count on that for a negative base.
float anyPower(const float x, const float y) {
    float square = x * x;
    float general = power(x, y);
    return y == 1.0 ? x : y == 2.0 ? square : y == 3.0 ? square * x : y == 4.0 ? square * square : general;
}

float productPlus(const float a, const float b, const float c) { return a * b + c; }
float fraction(const float x) { return x - floor(x); }
float nearestEven(const float x) { return roundEven(x); }
float inRadians(const float x) { return x * (pi / 180.0); }
float inDegrees(const float x) { return x * (180.0 / pi); }

// angleOf takes the sign of y, and that of a NaN differs between devices.
float angleOrNan(const float y, const float x) { return isnan(x) || isnan(y) ? notANumber() : angleOf(y, x); }
float arctangentOrNan(const float x) { return angleOrNan(x, 1.0); }

float determinant2(const mat2 m) { return m[0][0] * m[1][1] - m[0][1] * m[1][0]; }
mat2 inverse2(const mat2 m) { return mat2(m[1][1], -m[0][1], -m[1][0], m[0][0]) * (1.0 / determinant2(m)); }

float determinant3(const mat3 m) { return dot(m[0], cross(m[1], m[2])); }
mat3 inverse3(const mat3 m) {
    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant3(m));
}

// The vector whose dot product with any d is the determinant of the columns d, a, b and c.
vec4 cofactors(const vec4 a, const vec4 b, const vec4 c) {
    return vec4(determinant3(mat3(a.yzw, b.yzw, c.yzw)), -determinant3(mat3(a.xzw, b.xzw, c.xzw)),
                determinant3(mat3(a.xyw, b.xyw, c.xyw)), -determinant3(mat3(a.xyz, b.xyz, c.xyz)));
}

float determinant4(const mat4 m) { return dot(m[0], cofactors(m[1], m[2], m[3])); }
mat4 inverse4(const mat4 m) {
    mat4 rows = mat4(cofactors(m[1], m[2], m[3]), -cofactors(m[0], m[2], m[3]), cofactors(m[0], m[1], m[3]),
                     -cofactors(m[0], m[1], m[2]));
    return transpose(rows) * (1.0 / dot(m[0], rows[0]));
}
