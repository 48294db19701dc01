// Long loops with work that depends only on uniforms and the turn, beside the same with a zero that hides that.

RESULTS(uint);
layout(binding = 1) uniform Block { uint zero; };

const uint salts[5] = uint[](3u, 1u, 4u, 1u, 5u);

uint scramble(uint x) { return (x * 747796405u + 2891336453u ^ x >> 7) * 277803737u; }

#define WALK(name, start)                                                   \
    uint name() {                                                           \
        uint sum = 0u, seed = start;                                        \
        for (uint turn = start; turn < 200u; ++turn) {                      \
            seed = scramble(seed + salts[turn % 5u] + zero);                \
            if (turn == INDEX * 3u) break;                                  \
            if (scramble(turn) % 3u == 0u) continue;                        \
            if (seed % 2u == 0u) seed = scramble(seed);                     \
            sum = sum * 3u + (INDEX ^ seed ^ uint(float(turn) * 0.5 + 2.0)); \
        }                                                                   \
        return sum + seed;                                                  \
    }

WALK(plainWalk, 0u)
WALK(hiddenWalk, INDEX * zero)

uint countedWalk() {
    uint sum = 0u;
    for (uint turn = 0u; turn <= 300u; ++turn) sum += INDEX * (turn * turn * 6u + zero + 1u);
    return sum;
}

void main() {
    CHECK(plainWalk() == hiddenWalk());
    CHECK(countedWalk() == INDEX * (300u * 301u * 601u + 301u));
    REPORT;
}
