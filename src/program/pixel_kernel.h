#pragma once

#include <array>

#include "program/program.h"

namespace kiln {

enum class Math {
    // The driver may fuse and reorder.
    Fast,
    // Sums and products are done as written.
    Strict,
    // Division, functions, texture filtering and undefined results are Kiln's own too, and so the same on every device.
    Portable,
};

// Enough for a path tracer, and few enough that an endless loop is stopped within seconds.
inline constexpr uint32_t defaultMaxSteps = 4'000'000;
inline constexpr uint32_t maxMaxSteps = 2'000'000'000;

struct KernelOptions {
    Math math = Math::Strict;
    // The loop iterations that one pixel may take.
    uint32_t maxSteps = defaultMaxSteps;
};

// What a kernel may leave to its device. The members are as in DeviceInfo.
struct KernelTarget {
    bool filtersFloats = true;
    bool canPreserveNan = false;
    bool canFlushDenormals = false;
    bool isGpu = false;
};

// A pass as a compute shader. Besides the pass's own bindings it has the four below, but a compute pass has no colours.
struct PassKernel {
    Spirv spirv;
    // For each guarded loop, its line of the pass's GLSL.
    std::vector<int> loopLines;
    // Its textures must then be bound with nearest filters, and PixelTile::floatTextures must be set.
    bool filtersInSoftware = false;
};

PassKernel makePassKernel(const Pass& pass, const KernelOptions& options, const KernelTarget& target);

// The invocations in a workgroup of a pass's kernel. Those past the threads of a Grid's group are idle.
uint32_t workgroupSizeOf(const Pass& pass);
// The workgroups that cover these threads of a compute pass. Fails if there are too many.
uint32_t groupCountOf(const Pass& pass, const Extent& threads);

// Gives Math::Portable to a compute shader that includes library/portable_math.glsl.
Spirv withPortableMath(std::span<const uint32_t> kernel);
// That file with all that it includes, for a shader that is compiled while Kiln runs.
std::string portableMathLibrary();

// A PixelTile.
inline constexpr uint32_t tileSlot = 60;
// Four floats to a pixel.
inline constexpr uint32_t colorsSlot = 61;
// Two words. The first is zero until a loop overruns. Then its high half is the kernel's number and its low half the
// loop's index plus 1, or `unknownLoop`. While it is not zero, kernels do nothing. The second is the highest
// PixelTile::nanMark of a pixel that came out as NaN.
inline constexpr uint32_t faultSlot = 62;
inline constexpr uint32_t unknownLoop = 0xFFFF;

// A GroupSlice.
inline constexpr uint32_t sliceSlot = 63;

// Workgroup i of a slice stands for workgroup (first + i) * stride % groupCount of the whole dispatch, counted row by
// row.
struct GroupSlice {
    uint32_t first = 0;
    // 0 if the dispatch is whole.
    uint32_t stride = 0;
    uint32_t groupCount = 0;
    uint32_t groupsAcross = 0;
};

// The pixels along each side of a workgroup.
inline constexpr int pixelGroupSide = 8;

// Samples are summed in linear light. The last one, if it is marked, turns the sum back into what was shaded.
enum class PixelStore : uint32_t { AsIs, EightBits, FirstSample, LaterSample, LastSample };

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
    // The loop iterations that a pixel may take in this dispatch.
    uint32_t maxSteps = 0;
    // A bit for each binding that holds an image of floats.
    uint32_t floatTextures = 0;
    uint32_t keepsDiscarded = 0;
    uint32_t nanMark = 0;
};

}  // namespace kiln
