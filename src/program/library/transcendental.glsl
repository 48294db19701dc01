// Each function reduces its argument to a short interval, where a minimax polynomial takes over.
// The CPU engine and --math portable share these. Each supplies addExactProduct(a, b, c), which is a * b + c with no
// rounding of the product; elsewhere it does not matter whether fma rounds it.

const float pi = 3.14159265358979;
// What rounding pi to a float loses.
const float piTail = -8.74227801e-8;
const float ln2 = 0.693147180559945;
const float log2E = 1.44269504088896;
const float log2ETail = 1.92596299e-8;
const int signBit = 1 << 31;

// Adding this rounds a number below 2^22 to a whole one, and leaves it in the low bits of the sum.
const float rounder = 12582912.0;

float infinity() { return intBitsToFloat(0x7f800000); }
float notANumber() { return intBitsToFloat(0x7fc00000); }
float flipSign(const float x, const int flip) { return intBitsToFloat(floatBitsToInt(x) ^ flip); }
float timesSignOf(const float x, const float y) { return flipSign(x, floatBitsToInt(y) & signBit); }

// Unlike clamp, keeps a NaN. It compiles to a minimum and a maximum.
float bound(const float x, const float low, const float high) {
    float raised = x < low ? low : x;
    return high < raised ? high : raised;
}

// x - halfTurns * pi. The bound keeps results within 1 where x is too large to have a meaningful phase.
float remainderAfter(const float x, const float halfTurns) {
    return bound(fma(halfTurns, -piTail, addExactProduct(halfTurns, -pi, x)), -1.75, 1.75);
}

float smallSine(const float r) {
    float s = r * r;
    return fma(r * s, fma(fma(fma(2.60194975e-6, s, -0.000198079433), s, 0.00833304506), s, -0.166666582), r);
}

float sine(const float x) {
    float rounded = fma(x, 1.0 / pi, rounder);
    return flipSign(smallSine(remainderAfter(x, rounded - rounder)), floatBitsToInt(rounded) << 31);
}

// It reduces x as the sine does, so a rotation needs that only once.
float cosine(const float x) {
    float rounded = fma(x, 1.0 / pi, rounder);
    float r = remainderAfter(x, rounded - rounder);
    float s = r * r;
    float p = fma(fma(fma(fma(-2.60215359e-7, s, 2.47588214e-5), s, -0.00138883456), s, 0.0416666381), s, -0.5);
    return flipSign(fma(p, s, 1.0), floatBitsToInt(rounded) << 31);
}

// Near a pole the cosine must be right to its last digits, so here it is the sine of the distance to that pole.
float tangent(const float x) {
    float rounded = fma(x, 1.0 / pi, 0.5) + rounder;
    return sine(x) / flipSign(smallSine(remainderAfter(x, rounded - rounder - 0.5)), floatBitsToInt(rounded) << 31);
}

// 2^(whole + fraction), with the whole number in the low bits of `rounded`, from -127 (zero) to 128 (infinity).
float scaledPower(const float rounded, const float f) {
    float p = fma(fma(fma(fma(0.00132647273, f, 0.00967151299), f, 0.0555073358), f, 0.240222424), f, 0.693147004);
    return fma(p, f, 1.0) * intBitsToFloat(floatBitsToInt(rounded) << 23);
}

const float biasedRounder = rounder + 127.0;

float powerOfTwo(const float x) {
    float bounded = bound(x, -127.0, 128.0);
    float rounded = bounded + biasedRounder;
    return scaledPower(rounded, bounded - (rounded - biasedRounder));
}

float exponential(const float x) {
    float bounded = bound(x, -88.0, 88.7);
    float rounded = fma(bounded, log2E, biasedRounder);
    return scaledPower(rounded, fma(bounded, log2ETail, addExactProduct(bounded, log2E, biasedRounder - rounded)));
}

float binaryLogarithm(const float x) {
    int exponent = floatBitsToInt(x) - floatBitsToInt(0.70710678) >> 23;
    float f = intBitsToFloat(floatBitsToInt(x) - (exponent << 23)) - 1.0;
    float high = fma(fma(fma(-0.145811617, f, 0.234042332), f, -0.24887687), f, 0.287098706);
    float p = fma(fma(fma(fma(high, f, -0.360239625), f, 0.480923235), f, -0.721352816), f, 1.4426949);
    float finite = x < infinity() ? fma(p, f, float(exponent)) : x;
    return x > 0.0 ? finite : x == 0.0 ? -infinity() : notANumber();
}

float logarithm(const float x) { return binaryLogarithm(x) * ln2; }
float power(const float x, const float y) { return powerOfTwo(y * binaryLogarithm(x)); }

// For t from 0 to 1.
float smallArctangent(const float t) {
    float s = t * t;
    float high = fma(fma(fma(0.00292069232, s, -0.0163679291), s, 0.0432118624), s, -0.0755221471);
    float p = fma(fma(fma(fma(high, s, 0.106660046), s, -0.142110556), s, 0.199937731), s, -0.333331525);
    return fma(t * s, p, t);
}

float angleOf(const float y, const float x) {
    bool isSteep = abs(x) < abs(y);
    float larger = isSteep ? abs(y) : abs(x);
    float smaller = abs(y) < abs(x) ? abs(y) : abs(x);
    float angle = smallArctangent(smaller / max(larger, 1.2e-38));
    angle = isSteep ? pi / 2.0 - angle : angle;
    return timesSignOf(x < 0.0 ? pi - angle : angle, y);
}

float arctangent(const float x) { return angleOf(x, 1.0); }

// The arcsine of |x| if that is at most a half, and otherwise half of its arccosine.
float foldedArcsine(const float x) {
    float s = abs(x) > 0.5 ? fma(abs(x), -0.5, 0.5) : x * x;
    float root = sqrt(s);
    float t = abs(x) > 0.5 ? root : abs(x);
    float p = fma(fma(fma(fma(0.0421663038, s, 0.0241795182), s, 0.0454703756), s, 0.0749529749), s, 0.166667521);
    return fma(t * s, p, t);
}

float arcsine(const float x) {
    float folded = foldedArcsine(x);
    return timesSignOf(abs(x) > 0.5 ? fma(folded, -2.0, pi / 2.0) : folded, x);
}

float arccosine(const float x) {
    float folded = timesSignOf(foldedArcsine(x), x);
    return abs(x) > 0.5 ? fma(folded, 2.0, x < 0.0 ? pi : 0.0) : pi / 2.0 - folded;
}

float hyperbolicSine(const float x) {
    float s = x * x;
    float near = fma(x * s, fma(fma(0.000203721938, s, 0.00833028369), s, 0.166667163), x);
    float e = exponential(abs(x));
    float far = timesSignOf(0.5 * e - 0.5 / e, x);
    return abs(x) < 1.0 ? near : far;
}

float hyperbolicCosine(const float x) {
    float e = exponential(abs(x));
    return 0.5 * e + 0.5 / e;
}

float hyperbolicTangent(const float x) {
    float s = x * x;
    float near = fma(x * s, fma(fma(fma(0.017241491, s, -0.0530454926), s, 0.13325879), s, -0.333331436), x);
    float far = timesSignOf(1.0 - 2.0 / (powerOfTwo(abs(x) * (2.0 * log2E)) + 1.0), x);
    return abs(x) < 0.5 ? near : far;
}

// log(1 + x). The second term gives back what the sum lost.
float logarithmNearOne(const float x) {
    float sum = 1.0 + x;
    float lost = (x - (sum - 1.0)) / sum;
    return logarithm(sum) + (abs(x) < 1.0 ? lost : 0.0);
}

// Above this, x * x would swallow a 1, and later overflow.
const float hugeArea = 1e9;

float areaSine(const float x) {
    float a = abs(x);
    float excess = a < hugeArea ? a + a * a / (1.0 + sqrt(fma(a, a, 1.0))) : a;
    return timesSignOf(logarithmNearOne(excess) + (a < hugeArea ? 0.0 : ln2), x);
}

float areaCosine(const float x) {
    float excess = x < hugeArea ? x - 1.0 + sqrt(x - 1.0) * sqrt(x + 1.0) : x;
    return logarithmNearOne(excess) + (x < hugeArea ? 0.0 : ln2);
}

float areaTangent(const float x) { return timesSignOf(0.5 * logarithmNearOne(2.0 * abs(x) / (1.0 - abs(x))), x); }
