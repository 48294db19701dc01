#include <metal_stdlib>
using namespace metal;

// The checks of a test file run on the device. `one` is 1, but no compiler can know that.
struct Checks {
    float one;
    int count = 0;
    int firstFailure = 0;

    void record(bool holds, int line) {
        ++count;
        if (!holds && firstFailure == 0) firstFailure = line;
    }
};

#define CHECK(...) checks.record(all(__VA_ARGS__), __LINE__)
#define CHECK_NEAR(value, expected) CHECK(abs((value) - (expected)) < 2e-4)

void run(thread Checks& checks);

// Red and green hold the first line that failed, and blue the number of checks.
[[stitchable]] half4 report(float2 position, float one = 1) {
    Checks checks{one};
    run(checks);
    return half4(half3(checks.firstFailure / 256, checks.firstFailure % 256, checks.count) / 255, 1);
}
