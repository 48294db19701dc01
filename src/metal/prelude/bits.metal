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
}  // namespace metal
