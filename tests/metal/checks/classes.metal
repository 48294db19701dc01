#include "check.inc"

namespace geometry {
enum class Axis : uchar { x, y = 4, z };
enum Flags { lit = 1, shadowed = 2 };

struct Ray {
    float3 origin = float3(1, 2, 3);
    float3 direction;
    float reach = origin.z * 2;

    Ray() : Ray(float3(0, 0, 1)) {}
    explicit Ray(float3 towards) : direction(towards) {
        if (towards.x < 0) return;
        reach += 1;
    }
    float3 at(float t = 2) const { return origin + t * direction; }
    static constant constexpr float epsilon = 0.25;
};
}  // namespace geometry

struct Complex {
    float re, im = re + 1;
    explicit operator float2() const { return {re, im}; }
};
Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }

template <class T, int N> struct Stack {
    array<T, N> items;
    int size = 0;
    void push(T item) { items[size++] = item; }
    T pop() { return items[--size]; }
};

template <int N> int triangle() {
    if constexpr (N == 0) return 0;
    else return N + triangle<N - 1>();
}
template <class... T> float total(T... values) { return (0 + ... + values); }
template <class F> float twice(F f, float x) { return f(f(x)); }
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
float halve(float x) { return x / 2; }

struct Scale {
    float factor;
    float apply(float x) const {
        return twice([this](float y) { return y * factor; }, x);
    }
};

auto adder(float amount) {
    return [=](auto x) { return x + amount; };
}

struct Empty {
    int operator()() const { return 7; }
};

constant geometry::Ray globalRay(float3(-1, 0, 0));
constexpr constant float3 up = float3(0, 1, 0) * 2;
constant Complex roots[2] = {{1, 0}, {.re = 0}};

void run(thread Checks& checks) {
    using namespace geometry;
    const float one = checks.one;
    Ray rays[2];
    CHECK(rays[1].at() == float3(1, 2, 5) && rays[1].reach == 7);
    CHECK(globalRay.reach == 6 && Ray::epsilon == 0.25 && up.y == 2);
    CHECK(int(Axis::z) == 5 && (lit | shadowed) == 3);
    CHECK(roots[1] * roots[1] == Complex{-1, 0});
    CHECK(float2(Complex{one}) == float2(1, 2));

    Stack<float2, factorial(3)> stack;
    stack.push(1);
    stack.push({2, 3});
    CHECK(stack.pop().y == 3 && stack.size == 1 && stack.items.size() == 6);
    CHECK(triangle<4>() == 10 && total(one, 2, 3.5h) == 6.5 && Empty()() == 7);

    int calls = 0;
    float offset = one;
    auto shifted = [&calls, offset](float x) { return ++calls, x + offset; };
    offset = 100;
    CHECK(twice(shifted, 0) == 2 && calls == 2);
    auto next = [n = 0]() mutable { return ++n; };
    next();
    auto fork = next;
    next();
    CHECK(fork() == 2 && next() == 3);
    CHECK(twice(halve, 8) == 2 && Scale{3}.apply(one) == 9);
    CHECK(adder(one)(float2(1, 2)) == float2(2, 3));

    array<int, 3> numbers = {1, 2, 3};
    for (thread auto& number : numbers) number *= 2;
    int sum = 0;
    for (int number : numbers) sum += number;
    for (const auto root : roots) sum += root.im;
    CHECK(sum == 13);
    auto [re, im] = roots[1];
    CHECK(re == 0 && im == 1);
}
