#include "check.inc"

void addTwice(thread float& sum, const thread float& amount) {
    sum += amount;
    sum += amount;
}

float writeThenRead(thread float3& whole, thread float& part) {
    whole = 5;
    return part;
}

template <class T> void exchange(thread T& a, thread T& b) {
    T saved = a;
    a = b;
    b = saved;
}

struct Pair {
    int values[2];
    thread int& operator[](int i) { return values[i]; }
    thread Pair& operator+=(const thread Pair& other) {
        values[0] += other.values[1];
        values[1] += other.values[0];
        return *this;
    }
};

struct Counter {
    thread int& count;
    void tick() const { ++count; }
};

const thread float& larger(const thread float& a, const thread float& b) {
    if (a > b) return a;
    return b;
}

int sum(const thread int* first, const thread int* last) {
    int total = 0;
    while (first != last) total += *first++;
    return total;
}

constant int table[] = {2, 3, 5, 7};
int lookUp(constant int* values, int i) { return values[i]; }

void run(thread Checks& checks) {
    const int one = checks.one;
    float x = 1, y = 1;
    addTwice(x, y);
    CHECK(x == 3);
    addTwice(y, y);
    CHECK(y == 4);

    float3 v = 0;
    CHECK(writeThenRead(v, v[one]) == 5);

    int a[4] = {1, 2, 3};
    exchange(a[one], a[one + 1]);
    CHECK(a[1] == 3 && a[2] == 2 && a[3] == 0);
    int i = one;
    thread int& chosen = a[i];
    i = 0;
    chosen = 10;
    CHECK(a[0] == 1 && a[1] == 10);

    Pair pair = {{1, 2}};
    (pair += pair)[0] *= 2;
    CHECK(pair[0] == 6 && pair[1] == 5);

    Counter counter{i};
    Counter copy = counter;
    counter.tick();
    copy.tick();
    CHECK(i == 2);

    (one == 1 ? x : y) = 8;
    exchange(one == 2 ? x : y, x);
    CHECK(x == 4 && y == 8);
    CHECK(larger(x, y) == 8);

    thread int* p = &a[one];
    p[1] = 20;
    *(p - 1) += 1;
    p += 2;
    CHECK(sum(a, a + 4) == 32 && p - a == 3);
    CHECK(lookUp(table + 1, one) == 5);

    thread float* either = one == 1 ? &x : &y;
    *either = -1;
    thread Pair* pointer = &pair;
    pointer->values[1] = 9;
    CHECK(x == -1 && y == 8 && pair[1] == 9);
}
