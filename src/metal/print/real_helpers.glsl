// Metal's functions of real numbers, where GLSL has none or means something else. helpers.h explains the capitals.

T metal_at_run_time(T x) {
    return x;
}

T metal_fract(T x) {
    return min(fract(x), 0.99999994);
}

T metal_round(T x) {
    T whole = trunc(x);
    return whole + sign(x) * step(0.5, abs(x - whole));
}

T metal_fmod(T x, T y) {
    return x - y * trunc(x / y);
}

T metal_fdim(T x, T y) {
    return max(x - y, 0.0);
}

T metal_saturate(T x) {
    return clamp(x, 0.0, 1.0);
}

S metal_pow(S x, S y) {
    S size = y == 0.0 ? 1.0 : metal_powr(abs(x), y);
    if (x >= 0.0) return size;
    S parity = fract(y * 0.5);
    return parity == 0.0 ? size : parity == 0.5 ? -size : S(uintBitsToFloat(0x7fc00000u));
}

S metal_atan2(S y, S x) {
    if (x == 0.0) return sign(y) * 1.57079632679489662;
    if (y == 0.0) return x < 0.0 ? 3.14159265358979324 : 0.0;
    return atan(y, x);
}

T metal_exp10(T x) {
    return metal_exp2(x * 3.32192809488736235);
}

T metal_log10(T x) {
    return metal_log2(x) * 0.301029995663981195;
}

T metal_sinpi(T x) {
    T turns = roundEven(x);
    return metal_sin((x - turns) * 3.14159265358979324) * (1.0 - 4.0 * fract(turns * 0.5));
}

T metal_cospi(T x) {
    return metal_sinpi(0.5 - abs(x - 2.0 * roundEven(x * 0.5)));
}

T metal_tanpi(T x) {
    return metal_sinpi(x) / metal_cospi(x);
}

RS metal_signbit(S x) {
    return floatBitsToInt(float(x)) < 0;
}

S metal_copysign(S x, S y) {
    return floatBitsToInt(float(y)) < 0 ? -abs(x) : abs(x);
}

S metal_nextafter(S x, S toward) {
    if (x == toward) return toward;
    if (x == 0.0) return sign(toward) * uintBitsToFloat(1u);
    return intBitsToFloat(floatBitsToInt(float(x)) + ((toward > x) == (x > 0.0) ? 1 : -1));
}

R metal_ilogb(T x) {
    R exponent;
    frexp(x, exponent);
    return exponent - 1;
}

// gl_FragCoord runs up the picture, and Metal's position down it.
T metal_dfdy(T x) {
    return -dFdy(x);
}

RS metal_float_to_bits(S x) {
    return floatBitsToUint(float(x));
}

RS metal_half_to_bits(S x) {
    return packHalf2x16(vec2(x, 0));
}

// Drivers differ in how packHalf2x16 rounds, so this scales the last of a half's 11 digits to 1, and rounds there.
S metal_half(S x) {
    uint bits = floatBitsToUint(float(x));
    uint exponent = clamp(bits >> 23 & 255u, 113u, 143u);
    float size = roundEven(abs(float(x)) * uintBitsToFloat(264u - exponent << 23)) * uintBitsToFloat(exponent - 10u << 23);
    return uintBitsToFloat((size > 65504.0 ? 0x7f800000u : floatBitsToUint(size)) | bits & 0x80000000u);
}

// How much of each corner of a triangle, in clip space, there is at a point of its plane.
vec3 metal_corner_weights(vec4 a, vec4 b, vec4 c, vec2 point) {
    vec2 toA = a.xy / a.w - point, toB = b.xy / b.w - point, toC = c.xy / c.w - point;
    vec3 areas = vec3(toB.x * toC.y - toB.y * toC.x, toC.x * toA.y - toC.y * toA.x, toA.x * toB.y - toA.y * toB.x);
    vec3 weights = areas / vec3(a.w, b.w, c.w);
    return weights / (weights.x + weights.y + weights.z);
}

// The point at `share` of the way across the box around a triangle.
vec2 metal_point_in_box(vec4 a, vec4 b, vec4 c, vec2 share) {
    vec2 p = a.xy / a.w, q = b.xy / b.w, r = c.xy / c.w;
    return mix(min(min(p, q), r), max(max(p, q), r), share);
}

// A triangle that is half of an upright rectangle is taken for the first of the two that draw it.
bool metal_covers(vec4 a, vec4 b, vec4 c, vec2 point) {
    vec2 p = a.xy / a.w, q = b.xy / b.w, r = c.xy / c.w;
    if ((p.x == q.x || q.x == r.x || r.x == p.x) && (p.y == q.y || q.y == r.y || r.y == p.y)) {
        return point == clamp(point, min(min(p, q), r), max(max(p, q), r));
    }
    return all(greaterThanEqual(metal_corner_weights(a, b, c, point), vec3(0.0)));
}
