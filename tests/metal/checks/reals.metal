#include "check.inc"

void run(thread Checks& checks) {
    const float one = checks.one;
    const float nan = as_type<float>(0x7fc00000u * uint(one));
    CHECK(fmod(-7.5 * one, 2.0) == -1.5 && fmod(float2(7.5) * one, -2).x == 1.5);
    CHECK(round(float4(0.5, 2.5, -2.5, 0.49999997) * one) == float4(1, 3, -3, 0));
    CHECK(rint(float3(0.5, 1.5, -2.5) * one) == float3(0, 2, -2));
    CHECK_NEAR(pow(float4(-2, -2, 0, 0) * one, float4(3, 2, 0, 2)), float4(-8, 4, 1, 0));
    CHECK(isnan(pow(-2 * one, 0.5)));
    CHECK_NEAR(smoothstep(1.0, 0.0, 0.25 * one), 0.84375);
    CHECK(min(nan, one) == 1 && max(one, nan) == 1 && clamp(nan, 2.0, 3.0) == 2 && saturate(nan) == 0);
    CHECK(fract(-1e-9 * one) < 1);
    CHECK(tanh(1e5 * one) == 1 && tanh(-200 * one) == -1);
    CHECK_NEAR(atan2(float4(0, 1, -1, 0) * one, float4(0, 0, 0, -1)), float4(0, 0.5, -0.5, 1) * M_PI_F);

    // Constants are rounded at each step, as they would be at run time.
    CHECK(16777216.0 + 1.0 - 16777216.0 == 0);
    CHECK(float2(16777216.0) + 1.0 - 16777216.0 == 0);

    CHECK_NEAR(float3(exp10(one), log10(1000 * one), rsqrt(4 * one)), float3(10, 3, 0.5));
    CHECK_NEAR(float3(sinpi(1001.5 * one), cospi(3 * one), tanpi(0.25 * one)), float3(-1, -1, 1));
    CHECK(copysign(2 * one, -3.0) == -2 && fdim(one, 3.0) == 0 && signbit(-one) && fma(one, 2, 3) == 5);
    CHECK(isinf(INFINITY * one) && !isfinite(nan) && isnormal(one) && nextafter(one, 2.0) == 1 + FLT_EPSILON);
    float whole, cosine;
    int exponent;
    CHECK(modf(-2.25 * one, whole) == -0.25 && whole == -2);
    CHECK(frexp(12 * one, exponent) == 0.75 && exponent == 4 && ldexp(one, 3) == 8 && ilogb(12 * one) == 3);
    CHECK_NEAR(sincos(M_PI_F / 6 * one, cosine), 0.5);
    CHECK_NEAR(cosine, 0.8660254);

    const float3 x = float3(one, 0, 0), y = x.yxy;
    CHECK(cross(x, y) == x.yyx && distance_squared(x, y) == 2 && faceforward(x, x, x) == -x);
    CHECK_NEAR(reflect(x - y, y), x + y);
    CHECK_NEAR(refract(normalize(x - y), y, 0.5).x, 0.35355339);
    CHECK_NEAR(fast::length(float2(3, 4) * one) + precise::sqrt(4 * one), 7);
    CHECK(mix(half3(0), 2, 0.25) == 0.5);
    CHECK(step(0.5, float2(0, one)) == float2(0, 1));
}
