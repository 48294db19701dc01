#include "program/resource.h"

#include <algorithm>
#include <bit>

#include "core/named.h"

namespace kiln {

ExtentFormula fixedExtent(const Extent& extent) {
    const auto side = [&](size_t axis) { return numberFormula(static_cast<double>(extent.at(axis))); };
    return {side(0), side(1), side(2)};
}

ExtentFormula pictureExtent() {
    return {Formula{"WIDTH"}, Formula{"HEIGHT"}, numberFormula(1)};
}

Extent evaluate(const ExtentFormula& formula, Size picture, const std::vector<Parameter>& parameters) {
    const Variables variables = [&](std::string_view name) -> std::optional<Numbers> {
        if (name == "WIDTH" || name == "HEIGHT")
            return Numbers{1.0 * (name == "WIDTH" ? picture.width : picture.height)};
        const Parameter* parameter = findNamed(parameters, name);
        const auto* numbers = parameter ? std::get_if<Numbers>(&parameter->value) : nullptr;
        return numbers ? std::optional(*numbers) : std::nullopt;
    };
    // No device holds this many, and the sides can still be multiplied.
    double room = 0x1p40;
    Extent extent;
    for (size_t axis = 0; axis < extent.size(); ++axis) {
        const std::optional<Numbers> value = evaluate(formula.at(axis), variables);
        if (!value) fail("cannot work out the size of a pass from '{}'", format(formula.at(axis)));
        extent.at(axis) = static_cast<int64_t>(std::clamp(value->front(), 1.0, room));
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
