#include "program/resource.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "expression/calls.h"

namespace kiln {

ExtentFormula fixedExtent(const Extent& extent) {
    const auto side = [&](size_t axis) { return static_cast<double>(extent.at(axis)); };
    return {side(0), side(1), side(2)};
}

ExtentFormula pictureExtent() {
    const Source pixels{Signal::PixelSize};
    return {swizzleExpression(pixels, "x"), swizzleExpression(pixels, "y"), 1.0};
}

Extent evaluate(const ExtentFormula& formula, Environment& environment) {
    // No device holds this many, and the sides can still be multiplied.
    double room = 0x1p40;
    Extent extent;
    for (size_t axis = 0; axis < extent.size(); ++axis) {
        const double value = evaluateLane(formula.at(axis), 0, environment);
        if (!std::isfinite(value)) fail("cannot work out the size of a pass from '{}'", format(formula.at(axis)));
        extent.at(axis) = static_cast<int64_t>(std::clamp(value, 1.0, room));
        room /= static_cast<double>(extent.at(axis));
    }
    return extent;
}

std::string format(const Extent& extent) {
    const auto [width, height, depth] = extent;
    if (depth > 1) return fmt::format("{}x{}x{}", width, height, depth);
    return height > 1 ? fmt::format("{}x{}", width, height) : std::to_string(width);
}

Extent extentOfLevel(const Extent& extent, TextureShape shape, int level) {
    const auto halved = [&](int64_t side) { return std::max<int64_t>(side >> level, 1); };
    return {halved(extent[0]), halved(extent[1]), shape == TextureShape::Volume ? halved(extent[2]) : extent[2]};
}

int fullLevelCount(const Extent& extent, TextureShape shape) {
    const int64_t longest = std::max({extent[0], extent[1], shape == TextureShape::Volume ? extent[2] : 1});
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(longest)));
}

}  // namespace kiln
