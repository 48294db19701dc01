#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <pmmintrin.h>
#elif !defined(__aarch64__)
#error "Kiln supports x86-64 and ARM64"
#endif

namespace kiln {

// While it lives, this thread treats denormal operands and results as zero.
class FlushDenormals {
public:
    FlushDenormals() { writeControl(saved_ | flushBits); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;
    ~FlushDenormals() { writeControl(saved_); }

private:
#if defined(__x86_64__)
    static constexpr uint64_t flushBits = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
    static uint64_t readControl() { return _mm_getcsr(); }
    static void writeControl(uint64_t bits) { _mm_setcsr(bits); }
#else
    // FPCR.FZ
    static constexpr uint64_t flushBits = 1 << 24;
    static uint64_t readControl() { return __builtin_arm_rsr64("fpcr"); }
    static void writeControl(uint64_t bits) { __builtin_arm_wsr64("fpcr", bits); }
#endif

    uint64_t saved_ = readControl();
};

}  // namespace kiln
