// Type traits: Metal's own, then the rules that give a built-in function its result type.

namespace __kiln {
template <class T, int N> struct vec;
template <class T, int N> struct packed_vec;

// A scalar, an enumeration or a vector, as an element type and a count. Other types have neither.
template <class T, bool = __is_arithmetic(T), bool = __is_enum(T)> struct shape {};
template <class T> struct shape<T, true, false> { using element = T; static constexpr int lanes = 1; };
template <class T> struct shape<T, false, true> : shape<__underlying_type(T)> {};
template <class T, int N> struct shape<vec<T, N>, false, false> { using element = T; static constexpr int lanes = N; };
template <class T, int N> struct shape<packed_vec<T, N>, false, false> : shape<vec<T, N>> {};

template <class T, int N> struct shaped { using type = vec<T, N>; };
template <class T> struct shaped<T, 1> { using type = T; };

template <class V> using element = typename shape<V>::element;
template <class T, class V> using like = typename shaped<T, shape<V>::lanes>::type;
template <class V> using plain = like<element<V>, V>;

// Scalars meet as in arithmetic, a scalar spreads to a vector, and two vectors must be of one type.
template <class A, class B> struct meet { using type = decltype(A() + B()); };
template <class A> struct meet<A, A> { using type = A; };
template <class T, int N, class B> struct meet<vec<T, N>, B> { using type = vec<T, N>; };
template <class A, class T, int N> struct meet<A, vec<T, N>> { using type = vec<T, N>; };
template <class T, int N> struct meet<vec<T, N>, vec<T, N>> { using type = vec<T, N>; };
template <class T, int N, class U, int M> struct meet<vec<T, N>, vec<U, M>> {};
template <class A, class B = A, class C = B>
using common = typename meet<typename meet<plain<A>, plain<B>>::type, plain<C>>::type;

template <class V> struct as_real { using type = float; };
template <> struct as_real<half> { using type = half; };
template <class T, int N> struct as_real<vec<T, N>> {};
template <int N> struct as_real<vec<float, N>> { using type = vec<float, N>; };
template <int N> struct as_real<vec<half, N>> { using type = vec<half, N>; };
template <class A, class B = A, class C = B> using real = typename as_real<common<A, B, C>>::type;

template <bool, class T = void> struct only_if {};
template <class T> struct only_if<true, T> { using type = T; };
template <bool condition, class T = void> using when = typename only_if<condition, T>::type;

template <class A, class B = A, class C = B>
using whole = when<__is_integral(element<common<A, B, C>>), common<A, B, C>>;
}  // namespace __kiln

namespace metal {
template <class T, T v> struct integral_constant { static constexpr T value = v; };
template <bool v> using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool condition, class T = void> struct enable_if : __kiln::only_if<condition, T> {};
template <bool condition, class T = void> using enable_if_t = __kiln::when<condition, T>;
template <bool, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool condition, class A, class B> using conditional_t = typename conditional<condition, A, B>::type;
template <class A, class B> struct is_same : bool_constant<__is_same(A, B)> {};
template <class A, class B> constexpr bool is_same_v = __is_same(A, B);

#define __TRAIT(name)                                                \
    template <class T> struct name : bool_constant<__##name(T)> {}; \
    template <class T> constexpr bool name##_v = __##name(T);
__TRAIT(is_arithmetic) __TRAIT(is_floating_point) __TRAIT(is_integral) __TRAIT(is_scalar)
__TRAIT(is_signed) __TRAIT(is_unsigned) __TRAIT(is_enum)

template <class A, class B> struct is_convertible : bool_constant<__is_convertible(A, B)> {};
template <class A, class B> constexpr bool is_convertible_v = __is_convertible(A, B);

#define __TRANSFORM(name, ...)                                    \
    template <class T> struct name { using type = __VA_ARGS__; }; \
    template <class T> using name##_t = __VA_ARGS__;
__TRANSFORM(remove_cv, __remove_cv(T)) __TRANSFORM(remove_const, __remove_const(T))
__TRANSFORM(remove_reference, __remove_reference_t(T))
__TRANSFORM(make_signed, __make_signed(T)) __TRANSFORM(make_unsigned, __make_unsigned(T))
template <class T> using decay_t = __decay(T);
__TRANSFORM(make_scalar, __kiln::element<__remove_cv(T)>)
}  // namespace metal
