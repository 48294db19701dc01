// array<T, N>, which is lowered to a plain array.

namespace metal {
template <class T, size_t N> struct array {
    using value_type = T;

    T& operator[](int);
    const T& operator[](int) const;
    constexpr size_t size() const { return N; }
    constexpr size_t max_size() const { return N; }
    constexpr bool empty() const { return false; }
    T& front() { return __elements[0]; }
    const T& front() const { return __elements[0]; }
    T& back() { return __elements[N - 1]; }
    const T& back() const { return __elements[N - 1]; }
    T* data() { return __elements; }
    const T* data() const { return __elements; }
    T* begin() { return __elements; }
    const T* begin() const { return __elements; }
    T* end() { return __elements + N; }
    const T* end() const { return __elements + N; }

    T __elements[N];
};
}  // namespace metal
