// Matrices, of C columns and R rows.

namespace __kiln {
template <class T, int C, int R = C> struct matrix {
    using Column = vec<T, R>;

    matrix() = default;
    explicit matrix(T diagonal);
    template <class U> explicit matrix(matrix<U, C, R>);
    template <int K = C, class = when<K == 2>> matrix(Column, Column);
    template <int K = C, class = when<K == 3>> matrix(Column, Column, Column);
    template <int K = C, class = when<K == 4>> matrix(Column, Column, Column, Column);
    template <class... A, class = when<sizeof...(A) == C * R && (... && (shape<A>::lanes == 1))>> matrix(A...);

    Column& operator[](int);
    const Column& operator[](int) const;

    friend matrix operator+(matrix, matrix);
    friend matrix operator-(matrix, matrix);
    friend matrix operator-(matrix);
    friend matrix operator*(matrix, T);
    friend matrix operator*(T, matrix);
    friend matrix operator/(matrix, T);
    friend Column operator*(matrix, vec<T, C>);
    friend vec<T, C> operator*(Column, matrix);
    friend Column& operator*=(Column&, matrix);
    template <int K> matrix<T, K, R> operator*(matrix<T, K, C>) const;
    matrix& operator+=(matrix);
    matrix& operator-=(matrix);
    matrix& operator*=(matrix<T, C, C>);
    matrix& operator*=(T);
    matrix& operator/=(T);

    Column columns[C];
};
}  // namespace __kiln

#define __MATRIX(T, C, R)                                                                     \
    namespace metal { typedef __kiln::matrix<T, C, R> T##C##x##R; }                           \
    typedef __kiln::matrix<T, C, R> matrix_##T##C##x##R, simd_##T##C##x##R;
#define __MATRICES(T, C) __MATRIX(T, C, 2) __MATRIX(T, C, 3) __MATRIX(T, C, 4)
__MATRICES(float, 2) __MATRICES(float, 3) __MATRICES(float, 4)
__MATRICES(half, 2) __MATRICES(half, 3) __MATRICES(half, 4)

namespace metal {
using __kiln::matrix;
template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m);
template <class T, int N> T determinant(matrix<T, N, N> m);
}  // namespace metal
