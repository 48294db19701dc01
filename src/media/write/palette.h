#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry.h"

namespace kiln {

using Rgba8 = std::array<uint8_t, 4>;

// A rectangle of a picture whose rows are `stride` pixels apart.
struct PixelRegion {
    const Rgba8* first = nullptr;
    Size size;
    size_t stride = 0;

    std::span<const Rgba8> row(int y) const { return {first + y * stride, static_cast<size_t>(size.width)}; }
};

struct IndexedPicture {
    std::vector<Rgba8> palette;
    // A pixel that is less than half opaque has the index after the palette's last.
    std::vector<uint8_t> indices;
};

// Chooses at most `maxColors` colours, and dithers the region with them. A region with no more colours is kept exactly.
IndexedPicture quantize(const PixelRegion& region, int maxColors);

}  // namespace kiln
