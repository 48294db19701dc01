// The common, math, geometric, relational and fragment functions.

namespace metal {

#define __ONE(rule) template <class A, class V = __kiln::rule<A>>
#define __TWO(rule) template <class A, class B = A, class V = __kiln::rule<A, B>>
#define __THREE(rule) template <class A, class B = A, class C = B, class V = __kiln::rule<A, B, C>>
#define __REAL1(name) __ONE(real) V name(A);
#define __REAL2(name) __TWO(real) V name(A, B);
#define __REAL3(name) __THREE(real) V name(A, B, C);

__REAL1(sin) __REAL1(cos) __REAL1(tan) __REAL1(asin) __REAL1(acos) __REAL1(atan) __REAL2(atan2)
__REAL1(sinh) __REAL1(cosh) __REAL1(tanh) __REAL1(asinh) __REAL1(acosh) __REAL1(atanh)
__REAL1(sinpi) __REAL1(cospi) __REAL1(tanpi)
__REAL1(exp) __REAL1(exp2) __REAL1(exp10) __REAL1(log) __REAL1(log2) __REAL1(log10)
__REAL1(sqrt) __REAL1(rsqrt) __REAL2(pow) __REAL2(powr)
__REAL1(floor) __REAL1(ceil) __REAL1(trunc) __REAL1(round) __REAL1(rint) __REAL1(fract) __REAL2(fmod)
__REAL1(fabs) __REAL1(sign) __REAL2(copysign) __REAL2(fmin) __REAL2(fmax) __REAL2(fdim) __REAL3(fma)
__REAL1(saturate) __REAL2(step) __REAL3(mix) __REAL3(smoothstep) __REAL2(nextafter)
__REAL1(dfdx) __REAL1(dfdy) __REAL1(fwidth)

__ONE(common) V abs(A);
__TWO(common) V min(A, B);
__TWO(common) V max(A, B);
__THREE(common) V clamp(A, B, C);
__THREE(common) V min3(A x, B y, C z) { return min(min(V(x), V(y)), V(z)); }
__THREE(common) V max3(A x, B y, C z) { return max(max(V(x), V(y)), V(z)); }
__THREE(common) V median3(A x, B y, C z) { return max(min(V(x), V(y)), min(max(V(x), V(y)), V(z))); }
__THREE(real) V fmin3(A x, B y, C z) { return min3(V(x), V(y), V(z)); }
__THREE(real) V fmax3(A x, B y, C z) { return max3(V(x), V(y), V(z)); }
__THREE(real) V fmedian3(A x, B y, C z) { return median3(V(x), V(y), V(z)); }
__TWO(real) V divide(A x, B y) { return V(x) / V(y); }

__ONE(real) __kiln::like<bool, V> isnan(A);
__ONE(real) __kiln::like<bool, V> isinf(A);
__ONE(real) __kiln::like<bool, V> signbit(A);
__ONE(real) __kiln::like<bool, V> isfinite(A x) { return !(isnan(x) || isinf(x)); }
__ONE(real) __kiln::like<bool, V> isnormal(A x) {
    return isfinite(x) && abs(x) >= numeric_limits<__kiln::element<V>>::min();
}
__TWO(real) __kiln::like<bool, V> isunordered(A x, B y) { return isnan(V(x)) || isnan(V(y)); }
__TWO(real) __kiln::like<bool, V> isordered(A x, B y) { return !isunordered(x, y); }
template <class A, class V = __kiln::like<bool, A>> bool any(A);
template <class A, class V = __kiln::like<bool, A>> bool all(A);
template <class A, class B, class C, class V = __kiln::common<A, B, __kiln::like<__kiln::element<__kiln::common<A, B>>, C>>>
V select(A, B, C condition);

__ONE(real) __kiln::like<int, V> ilogb(A);
__ONE(real) V ldexp(A, __kiln::like<int, V> exponent);
__ONE(real) V frexp(A x, thread __kiln::like<int, V>& exponent) {
    exponent = select(ilogb(x) + 1, 0, x == 0);
    return ldexp(x, -exponent);
}
template <class A, class B, class V = __kiln::real<A>> V modf(A x, thread B& integral) {
    integral = trunc(x);
    return x - integral;
}
template <class A, class B, class V = __kiln::real<A>> V sincos(A x, thread B& cosine) {
    cosine = cos(x);
    return sin(x);
}

__REAL1(normalize) __REAL2(reflect) __REAL3(faceforward)
__ONE(real) __kiln::element<V> length(A);
__TWO(real) __kiln::element<V> dot(A, B);
__TWO(real) __kiln::element<V> distance(A, B);
__TWO(real) __kiln::when<__kiln::shape<V>::lanes == 3, V> cross(A, B);
__TWO(real) V refract(A, B, float eta);
__ONE(real) __kiln::element<V> length_squared(A x) { return dot(x, x); }
__TWO(real) __kiln::element<V> distance_squared(A x, B y) { return length_squared(V(x) - V(y)); }

void discard_fragment();

// Kiln has one version of each function.
namespace fast { using namespace metal; }
namespace precise { using namespace metal; }
}  // namespace metal
