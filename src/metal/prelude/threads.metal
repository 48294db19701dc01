// What the threads of a kernel do together: atomics, barriers and SIMD groups.

namespace metal {
template <class T> struct atomic { using value_type = T; T __value; };
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_bool = atomic<bool>;
using atomic_ulong = atomic<ulong>;
using atomic_float = atomic<float>;
enum memory_order { memory_order_relaxed };

template <class T> T atomic_load_explicit(const volatile atomic<T>*, memory_order);
template <class T> void atomic_store_explicit(volatile atomic<T>*, typename atomic<T>::value_type, memory_order);
template <class T>
bool atomic_compare_exchange_weak_explicit(volatile atomic<T>*, T* expected, typename atomic<T>::value_type,
                                           memory_order, memory_order);
#define __ATOMIC(name, condition)                        \
    template <class T, class = __kiln::when<condition>> \
    T atomic_##name##_explicit(volatile atomic<T>*, typename atomic<T>::value_type, memory_order);
__ATOMIC(exchange, __is_arithmetic(T)) __ATOMIC(fetch_add, __is_arithmetic(T)) __ATOMIC(fetch_sub, __is_arithmetic(T))
__ATOMIC(fetch_min, __is_integral(T)) __ATOMIC(fetch_max, __is_integral(T)) __ATOMIC(fetch_and, __is_integral(T))
__ATOMIC(fetch_or, __is_integral(T)) __ATOMIC(fetch_xor, __is_integral(T))

enum class mem_flags { mem_none, mem_device, mem_threadgroup, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }
void threadgroup_barrier(mem_flags);
void simdgroup_barrier(mem_flags);
}  // namespace metal

// A SIMD group is 32 threads that follow one another in their threadgroup, whatever the device's own width. Each puts
// a word in threadgroup memory, with a mark that it is active, and reads those of the others between two barriers.
// A quad group is the same with 4.
namespace __kiln {
uint __thread_index();
uint* __simd_memory();

inline uint own_lane(uint width = 32) { return __thread_index() & (width - 1); }
inline uint* slot_of(uint lane, uint width = 32) {
    return __simd_memory() + 2 * ((__thread_index() & ~(width - 1)) + lane);
}

template <class T> uint word_from(T value) {
    static_assert(sizeof(T) <= 4, "Kiln cannot run SIMD-group functions on 64-bit integers");
    if constexpr (__is_floating_point(T)) return as_type<uint>(float(value)); else return uint(value);
}
template <class T> T from_word(uint word) {
    if constexpr (__is_floating_point(T)) return T(as_type<float>(word)); else return T(word);
}

template <class T> void publish(T value) {
    slot_of(own_lane())[0] = word_from(value);
    slot_of(own_lane())[1] = 1;
    metal::simdgroup_barrier(metal::mem_flags::mem_threadgroup);
}
inline void withdraw() {
    metal::simdgroup_barrier(metal::mem_flags::mem_threadgroup);
    slot_of(own_lane())[1] = 0;
}

// Combines the values of the active lanes before `end`, in order. With none, it gives `empty`.
template <uint Width, class T, class Combine> T fold_lanes(T value, uint end, T empty, Combine combine) {
    publish(value);
    T result = empty;
    bool isFirst = true;
    for (uint lane = 0; lane < Width; ++lane) {
        if (lane >= end || slot_of(lane, Width)[1] == 0) continue;
        T next = from_word<T>(slot_of(lane, Width)[0]);
        result = isFirst ? next : T(combine(result, next));
        isFirst = false;
    }
    withdraw();
    return result;
}

// A lane that is missing or not active gives this thread's own value.
template <uint Width, class T> T from_lane(T value, int lane) {
    publish(value);
    T result = uint(lane) < Width && slot_of(lane, Width)[1] != 0 ? from_word<T>(slot_of(lane, Width)[0]) : value;
    withdraw();
    return result;
}

template <class V, class Function> plain<V> each_component(V given, Function function) {
    plain<V> value = given;
    if constexpr (shape<V>::lanes == 1) {
        return function(value);
    } else {
        value.x = function(value.x);
        value.y = function(value.y);
        if constexpr (shape<V>::lanes > 2) value.z = function(value.z);
        if constexpr (shape<V>::lanes > 3) value.w = function(value.w);
        return value;
    }
}
}  // namespace __kiln

namespace metal {
#define __FOLD_IN(name, width, end, empty, combined)                                                  \
    template <class V, class T = __kiln::element<V>> __kiln::plain<V> name(V value) {                 \
        return __kiln::each_component(value, [](T part) {                                             \
            uint own = __kiln::own_lane(width);                                                       \
            return __kiln::fold_lanes<width>(part, end, T(empty), [](T a, T b) { return combined; }); \
        });                                                                                           \
    }
#define __FOLD(name, end, empty, combined) \
    __FOLD_IN(simd_##name, 32, end, empty, combined) __FOLD_IN(quad_##name, 4, end, empty, combined)
__FOLD(sum, 32, 0, a + b) __FOLD(product, 32, 1, a * b) __FOLD(min, 32, 0, min(a, b)) __FOLD(max, 32, 0, max(a, b))
__FOLD(and, 32, 0, a & b) __FOLD(or, 32, 0, a | b) __FOLD(xor, 32, 0, a ^ b) __FOLD(broadcast_first, 32, 0, a)
__FOLD(prefix_inclusive_sum, own + 1, 0, a + b) __FOLD(prefix_exclusive_sum, own, 0, a + b)
__FOLD(prefix_inclusive_product, own + 1, 1, a * b) __FOLD(prefix_exclusive_product, own, 1, a * b)

#define __SHUFFLE_IN(name, width, source)                                                                       \
    template <class V, class T = __kiln::element<V>> __kiln::plain<V> name(V value, ushort given) {             \
        int own = __kiln::own_lane(width), last = width - 1, lane = source;                                     \
        return __kiln::each_component(value, [lane](T part) { return __kiln::from_lane<width>(part, lane); }); \
    }
#define __SHUFFLE(name, source) __SHUFFLE_IN(simd_##name, 32, source) __SHUFFLE_IN(quad_##name, 4, source)
__SHUFFLE(shuffle, given) __SHUFFLE(broadcast, given) __SHUFFLE(shuffle_xor, own ^ given)
__SHUFFLE(shuffle_down, own + given) __SHUFFLE(shuffle_up, own - given)
__SHUFFLE(shuffle_rotate_down, (own + given) & last) __SHUFFLE(shuffle_rotate_up, (own - given) & last)

template <class V> __kiln::plain<V> simd_shuffle_and_fill_down(V value, V filling, ushort delta) {
    __kiln::plain<V> own = simd_shuffle_rotate_down(value, delta), filled = simd_shuffle_rotate_down(filling, delta);
    return __kiln::own_lane() + delta < 32 ? own : filled;
}
template <class V> __kiln::plain<V> simd_shuffle_and_fill_up(V value, V filling, ushort delta) {
    __kiln::plain<V> own = simd_shuffle_rotate_up(value, delta), filled = simd_shuffle_rotate_up(filling, delta);
    return __kiln::own_lane() >= delta ? own : filled;
}

struct simd_vote {
    using vote_t = ulong;
    uint __lanes;

    explicit operator vote_t() const { return __lanes; }
    bool all() const { return __lanes == 0xFFFFFFFFu; }
    bool any() const { return __lanes != 0; }
};

// These are templates only so that a file that does not use them does not pay for compiling them.
template <class T> simd_vote simd_ballot(T holds) { return {simd_or(uint(bool(holds)) << __kiln::own_lane())}; }
template <class T = bool> simd_vote simd_active_threads_mask() { return simd_ballot(T(true)); }
template <class T> bool simd_any(T holds) { return simd_or(uint(bool(holds))) != 0; }
template <class T> bool simd_all(T holds) { return simd_and(uint(bool(holds))) != 0; }
template <class T = uint> bool simd_is_first() {
    return simd_broadcast_first(T(__kiln::own_lane())) == __kiln::own_lane();
}
}  // namespace metal
