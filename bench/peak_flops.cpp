#include "peak_flops.h"

#include <array>
#include <chrono>
#include <thread>
#include <vector>

namespace kiln {
namespace {

#ifdef __AVX512F__
constexpr int lanes = 16;
#else
constexpr int lanes = 8;
#endif
using Floats = float __attribute__((ext_vector_type(lanes)));

// Enough independent sums to keep every unit busy, and few enough to stay in registers.
constexpr int chains = 12;
constexpr int turns = 100'000'000;

void multiplyAndAdd() {
    volatile float opaque = 0.5F;
    const Floats half = opaque;
    std::array<Floats, chains> sums;
    for (Floats& sum : sums) sum = opaque;
    for (int turn = 0; turn < turns; ++turn) {
        for (Floats& sum : sums) sum = __builtin_elementwise_fma(sum, half, half);
    }
    for (const Floats& sum : sums) opaque = __builtin_reduce_max(sum);
}

}  // namespace

double measurePeakFlops(int threads) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::jthread> workers(threads);
    for (std::jthread& worker : workers) worker = std::jthread(multiplyAndAdd);
    workers.clear();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return 2.0 * lanes * chains * turns * threads / taken.count();
}

}  // namespace kiln
