// The integer functions, as_type, and packing.

template <class To, class From> __kiln::when<sizeof(To) == sizeof(From), To> as_type(From value);

namespace metal {
using ::as_type;

__ONE(whole) V popcount(A);
__ONE(whole) V clz(A);
__ONE(whole) V ctz(A);
__ONE(whole) V reverse_bits(A);
__ONE(whole) V extract_bits(A, int offset, int bits);
__TWO(whole) V insert_bits(A, B, int offset, int bits);
__TWO(whole) V rotate(A, B);
__TWO(whole) V mulhi(A, B);
__TWO(whole) V hadd(A x, B y) { return (V(x) & V(y)) + ((V(x) ^ V(y)) >> 1); }
__TWO(whole) V rhadd(A x, B y) { return (V(x) | V(y)) - ((V(x) ^ V(y)) >> 1); }
__TWO(whole) V mul24(A x, B y) { return V(x) * V(y); }
__THREE(whole) V mad24(A x, B y, C z) { return V(x) * V(y) + V(z); }
__THREE(whole) V madhi(A x, B y, C z) { return mulhi(V(x), V(y)) + V(z); }
__TWO(common) V absdiff(A x, B y) { return max(V(x), V(y)) - min(V(x), V(y)); }

__TWO(whole) V addsat(A x, B y) {
    using Limits = numeric_limits<__kiln::element<V>>;
    const V room_below = V(Limits::min()) - min(V(y), V(0)), room_above = V(Limits::max()) - max(V(y), V(0));
    return clamp(V(x), room_below, room_above) + V(y);
}
__TWO(whole) V subsat(A x, B y) {
    using Limits = numeric_limits<__kiln::element<V>>;
    const V room_below = V(Limits::min()) + max(V(y), V(0)), room_above = V(Limits::max()) + min(V(y), V(0));
    return clamp(V(x), room_below, room_above) - V(y);
}

// The sum is formed in twice the width, as a high and a low part. It fits if the high part only extends the low one.
__THREE(whole) V madsat(A x, B y, C z) {
    using T = __kiln::element<V>;
    using Bits = __kiln::like<make_unsigned_t<T>, V>;
    const V product = V(x) * V(y), low = product + V(z);
    V high = mulhi(V(x), V(y)) + V(Bits(low) < Bits(product));
    if constexpr (!is_signed_v<T>) return select(V(numeric_limits<T>::max()), low, high == V(0));
    high = high - V(V(z) < V(0));
    const V bound = select(V(numeric_limits<T>::max()), V(numeric_limits<T>::min()), high < V(0));
    return select(bound, low, high == V(0) - V(low < V(0)));
}

// Templates, so that a shader that packs nothing does not pay to compile them.
#define __PACKING(T, format, Lanes, N, least, steps)                                    \
    template <class L = Lanes##N, class V = T##N> uint pack_##T##_to_##format(T##N x) { \
        return as_type<uint>(L(rint(clamp(V(x), least, 1) * steps)));                   \
    }                                                                                   \
    template <class L = Lanes##N, class V = T##N> V unpack_##format##_to_##T(uint x) {  \
        return max(V(as_type<L>(x)) / steps, least);                                    \
    }
#define __PACKINGS(T)                                                                  \
    __PACKING(T, unorm4x8, uchar, 4, 0, 255) __PACKING(T, snorm4x8, char, 4, -1, 127) \
    __PACKING(T, unorm2x16, ushort, 2, 0, 65535) __PACKING(T, snorm2x16, short, 2, -1, 32767)
__PACKINGS(float) __PACKINGS(half)

// Fields of unequal widths, from the least significant end.
#define __FIELDS(T, format, Word, N, steps, shifts)                                        \
    template <class U = uint##N> Word pack_##T##_to_##format(T##N x) {                     \
        const U fields = U(rint(saturate(float##N(x)) * float##N steps)) << U shifts;      \
        return fields.x | fields.y | fields.z | fields[N - 1];                             \
    }                                                                                      \
    template <class U = uint##N> T##N unpack_##format##_to_##T(Word x) {                   \
        return T##N(float##N(U(x) >> U shifts & U steps) / float##N steps);                \
    }
#define __MORE_PACKINGS(T)                                                                              \
    __FIELDS(T, unorm565, ushort, 3, (31, 63, 31), (0, 5, 11))                                          \
    __FIELDS(T, unorm10a2, uint, 4, (1023, 1023, 1023, 3), (0, 10, 20, 30))                             \
    template <class V = float3> uint pack_##T##_to_srgb_unorm4x8(T##4 x) {                              \
        const V light = saturate(V(x.rgb));                                                             \
        const V coded = select(1.055 * powr(light, 1 / 2.4) - 0.055, 12.92 * light, light < 0.0031308); \
        return pack_float_to_unorm4x8(float4(coded, x.a));                                              \
    }                                                                                                   \
    template <class V = float4> T##4 unpack_unorm4x8_srgb_to_##T(uint x) {                              \
        const V coded = unpack_unorm4x8_to_float(x);                                                    \
        const V light = select(powr((coded + 0.055) / 1.055, 2.4), coded / 12.92, coded <= 0.04045);    \
        return T##4(V(light.rgb, coded.a));                                                             \
    }
__MORE_PACKINGS(float) __MORE_PACKINGS(half)
}  // namespace metal
