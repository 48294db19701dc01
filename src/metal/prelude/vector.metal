// Vectors. They live outside namespace metal, since Metal's own bring no argument-dependent lookup.

namespace __kiln {

// Swizzles are static members because those are lvalues. The parser defines the lists of spellings.
template <class T, int N> struct swizzles;
template <class T> struct swizzles<T, 1> {};
#define __SWIZZLES(N)                                                \
    template <class T> struct swizzles<T, N> : swizzles<T, N - 1> { \
        static T __SWIZZLES_##N##_1;                                 \
        static vec<T, 2> __SWIZZLES_##N##_2;                         \
        static vec<T, 3> __SWIZZLES_##N##_3;                         \
        static vec<T, 4> __SWIZZLES_##N##_4;                         \
    };
__SWIZZLES(2) __SWIZZLES(3) __SWIZZLES(4)

#define __ARITHMETIC(op) friend V operator op(V, V); V& operator op##=(V);
#define __PREDICATE(op) friend vec<bool, N> operator op(V, V);

template <class T, int N, bool = __is_integral(T)> struct bit_operators {};
template <class T, int N> struct bit_operators<T, N, true> {
    using V = vec<T, N>;
    __ARITHMETIC(%) __ARITHMETIC(&) __ARITHMETIC(|) __ARITHMETIC(^) __ARITHMETIC(<<) __ARITHMETIC(>>)
    friend V operator~(V);
};

template <class T, int N> struct operators : swizzles<T, N>, bit_operators<T, N> {
    using V = vec<T, N>;
    __ARITHMETIC(+) __ARITHMETIC(-) __ARITHMETIC(*) __ARITHMETIC(/)
    __PREDICATE(==) __PREDICATE(!=) __PREDICATE(<) __PREDICATE(<=) __PREDICATE(>) __PREDICATE(>=)
    __PREDICATE(&&) __PREDICATE(||)
    friend V operator+(V);
    friend V operator-(V);
    friend vec<bool, N> operator!(V);
    V& operator++();
    V& operator--();
    V operator++(int);
    V operator--(int);
    T& operator[](int);
    const T& operator[](int) const;
};

#define __CONSTRUCTORS(name)                                                                 \
    name() = default;                                                                        \
    name(T);                                                                                 \
    template <class V, class = when<(shape<V>::lanes >= N)>> explicit name(V);               \
    template <class A, class B, class... Rest,                                               \
              class = when<(shape<A>::lanes + shape<B>::lanes + (0 + ... + shape<Rest>::lanes) == N)>> \
    name(A, B, Rest...);

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : operators<T, N> {
    __CONSTRUCTORS(vec)
    vec(packed_vec<T, N>);
    T __lanes[N];
};

template <class T, int N> struct packed_vec : operators<T, N> {
    __CONSTRUCTORS(packed_vec)
    packed_vec(vec<T, N>);
    T __lanes[N];
};
}  // namespace __kiln

#define __VECTOR(T, N)                                                            \
    typedef __kiln::vec<T, N> T##N, vector_##T##N, simd_##T##N;                   \
    typedef __kiln::packed_vec<T, N> packed_##T##N, simd_packed_##T##N;           \
    namespace metal { using ::T##N, ::packed_##T##N; }
#define __VECTORS(T) __VECTOR(T, 2) __VECTOR(T, 3) __VECTOR(T, 4)
__VECTORS(bool) __VECTORS(char) __VECTORS(uchar) __VECTORS(short) __VECTORS(ushort) __VECTORS(int) __VECTORS(uint)
__VECTORS(long) __VECTORS(ulong) __VECTORS(half) __VECTORS(float)

namespace metal { using __kiln::vec, __kiln::packed_vec; }
namespace simd { using namespace metal; }
