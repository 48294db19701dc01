// Scalar types and their constants.

typedef _Float16 half;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef signed char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
// 32 bits hold every size here, and spare devices without 64-bit integers.
typedef uint size_t;
typedef int ptrdiff_t;

constexpr half operator""h(long double value) { return value; }
constexpr half operator""h(unsigned long long value) { return value; }

#define M_E_F 2.71828182845904523536f
#define M_LOG2E_F 1.44269504088896340736f
#define M_LOG10E_F 0.43429448190325182765f
#define M_LN2_F 0.69314718055994530942f
#define M_LN10_F 2.30258509299404568402f
#define M_PI_F 3.14159265358979323846f
#define M_PI_2_F 1.57079632679489661923f
#define M_PI_4_F 0.78539816339744830962f
#define M_1_PI_F 0.31830988618379067154f
#define M_2_PI_F 0.63661977236758134308f
#define M_2_SQRTPI_F 1.12837916709551257390f
#define M_SQRT2_F 1.41421356237309504880f
#define M_SQRT1_2_F 0.70710678118654752440f
#define M_E_H half(M_E_F)
#define M_LOG2E_H half(M_LOG2E_F)
#define M_LOG10E_H half(M_LOG10E_F)
#define M_LN2_H half(M_LN2_F)
#define M_LN10_H half(M_LN10_F)
#define M_PI_H half(M_PI_F)
#define M_PI_2_H half(M_PI_2_F)
#define M_PI_4_H half(M_PI_4_F)
#define M_1_PI_H half(M_1_PI_F)
#define M_2_PI_H half(M_2_PI_F)
#define M_2_SQRTPI_H half(M_2_SQRTPI_F)
#define M_SQRT2_H half(M_SQRT2_F)
#define M_SQRT1_2_H half(M_SQRT1_2_F)

#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN
#define HALF_DIG 3
#define HALF_MANT_DIG 11
#define HALF_MAX_10_EXP 4
#define HALF_MAX_EXP 16
#define HALF_MIN_10_EXP (-4)
#define HALF_MIN_EXP (-13)
#define HALF_RADIX 2
#define MAXFLOAT FLT_MAX
#define HALF_MAX 65504.0h
#define HALF_MIN half(0x1p-14f)
#define HALF_EPSILON half(0x1p-10f)
#define MAXHALF HALF_MAX
#define INFINITY __builtin_inff()
#define HUGE_VALF INFINITY
#define HUGE_VALH half(INFINITY)
#define NAN __builtin_nanf("")

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615ul

namespace metal {
using ::half, ::uchar, ::ushort, ::uint, ::ulong, ::size_t, ::ptrdiff_t;
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t;

template <class T> struct numeric_limits;
#define __LIMITS(T, least, most, smallest, step, bits)                                       \
    template <> struct numeric_limits<T> {                                                   \
        static constexpr constant bool is_specialized = true, is_integer = __is_integral(T); \
        static constexpr constant bool is_exact = is_integer, is_signed = __is_signed(T);    \
        static constexpr constant bool has_infinity = !is_integer, has_quiet_NaN = !is_integer; \
        static constexpr constant int digits = bits, radix = 2;                              \
        static constexpr T lowest() { return least; }                                        \
        static constexpr T max() { return most; }                                            \
        static constexpr T min() { return smallest; }                                        \
        static constexpr T epsilon() { return step; }                                        \
        static constexpr T round_error() { return is_integer ? 0 : 0.5; }                    \
        static constexpr T denorm_min() { return float(smallest) * float(step); }            \
        static constexpr T infinity() { if constexpr (is_integer) return 0; else return INFINITY; } \
        static constexpr T quiet_NaN() { if constexpr (is_integer) return 0; else return NAN; }     \
        static constexpr T signaling_NaN() { return quiet_NaN(); }                           \
    };
__LIMITS(float, -FLT_MAX, FLT_MAX, FLT_MIN, FLT_EPSILON, FLT_MANT_DIG)
__LIMITS(half, -HALF_MAX, HALF_MAX, HALF_MIN, HALF_EPSILON, HALF_MANT_DIG)
__LIMITS(long, LONG_MIN, LONG_MAX, LONG_MIN, 0, 63)
__LIMITS(ulong, 0, ULONG_MAX, 0, 0, 64)
__LIMITS(int, INT_MIN, INT_MAX, INT_MIN, 0, 31)
__LIMITS(uint, 0, UINT_MAX, 0, 0, 32)
__LIMITS(short, SHRT_MIN, SHRT_MAX, SHRT_MIN, 0, 15)
__LIMITS(ushort, 0, USHRT_MAX, 0, 0, 16)
__LIMITS(char, CHAR_MIN, CHAR_MAX, CHAR_MIN, 0, 7)
__LIMITS(uchar, 0, UCHAR_MAX, 0, 0, 8)
}  // namespace metal
