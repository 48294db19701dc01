#pragma once

#include <array>

#include "program/program.h"

namespace kiln {

enum class Math {
    // The driver may fuse and reorder.
    Fast,
    // Sums and products are done as written.
    Strict,
    // Division, roots and transcendental functions are Kiln's own too, and so the same on every device.
    Portable,
};

// Enough for a path tracer, and few enough that an endless loop is stopped within seconds.
inline constexpr uint32_t defaultMaxSteps = 4'000'000;
inline constexpr uint32_t maxMaxSteps = 2'000'000'000;

struct KernelOptions {
    Math math = Math::Strict;
    // The loop turns that one pixel may take.
    uint32_t maxSteps = defaultMaxSteps;
};

// A pass as a compute shader. Besides the pass's own bindings it has the three below.
struct PixelKernel {
    Spirv spirv;
    // For each guarded loop, its line of the pass's GLSL.
    std::vector<int> loopLines;
};

PixelKernel makePixelKernel(const Pass& pass, const KernelOptions& options);

// A PixelTile.
inline constexpr uint32_t tileSlot = 60;
// Four floats to a pixel.
inline constexpr uint32_t colorsSlot = 61;
// One word, zero until a loop overruns. Then its high half is the kernel's number and its low half the loop's index
// plus 1, or `unknownLoop`. While it is not zero, kernels do nothing.
inline constexpr uint32_t faultSlot = 62;
inline constexpr uint32_t unknownLoop = 0xFFFF;

// The pixels along each side of a workgroup.
inline constexpr int pixelGroupSide = 8;

enum class PixelStore : uint32_t { AsIs, EightBits, FirstSample, LaterSample };

struct PixelTile {
    // The rectangle to shade, from the bottom left.
    std::array<int32_t, 2> begin = {};
    std::array<int32_t, 2> end = {};
    // From the pixel's centre.
    std::array<float, 2> jitter = {};
    // Pixel (x, y) is colour number firstIndex + y * stride + x.
    int32_t firstIndex = 0;
    int32_t stride = 0;
    PixelStore store = PixelStore::AsIs;
    // A sample is read by its alpha, cut off at the ceiling, made linear and weighted.
    Alpha alpha = Alpha::Straight;
    float weight = 1;
    float ceiling = 1;
    uint32_t kernelNumber = 0;
    // 2 on a device with a loop limit, otherwise 0.
    uint32_t probeTurns = 0;
};

}  // namespace kiln
