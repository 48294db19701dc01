#pragma once

#include <array>
#include <cstdint>

#include "core/geometry.h"
#include "core/sampler.h"
#include "program/parameter_values.h"

namespace kiln {

// Elements or threads along x, y and z.
using Extent = std::array<int64_t, 3>;

// An Extent that may depend on parameters, and on @pixels, which is then the picture's size.
using ExtentFormula = std::array<Expression, 3>;

ExtentFormula fixedExtent(const Extent& extent);
ExtentFormula pictureExtent();

// Each side is rounded down, and is at least 1. Fails if a formula has no value.
Extent evaluate(const ExtentFormula& formula, Environment& environment);
// "1000", "640x360" or "64x64x64".
std::string format(const Extent& extent);

inline int64_t countOf(const Extent& extent) {
    return extent[0] * extent[1] * extent[2];
}

// Of a Resource::Kind::Buffer, into which kernels point with 32-bit offsets.
inline constexpr size_t maxBufferBytes = size_t{1} << 30;

// A number within an element of a resource.
struct Component {
    uint32_t offset = 0;
    Scalar scalar = Scalar::Float;
    uint32_t bits = 32;

    bool operator==(const Component&) const = default;
};

// Memory that passes write and read. It starts at zero, and a read gets what was written last. Its elements lie row by
// row, then slice by slice, and any mip levels follow one another.
struct Resource {
    // An image's element is a texel of four 32-bit numbers.
    enum class Kind { Image, Buffer };
    enum class Levels {
        One,
        // Made from level 0 after each pass that writes it.
        Derived,
        Written,
    };

    std::string name;
    Kind kind = Kind::Image;
    // An array of flat images is Flat, with a slice for each. A cube has six slices.
    TextureShape shape = TextureShape::Flat;
    ExtentFormula size = pictureExtent();
    Levels levels = Levels::One;
    uint32_t elementBytes = 16;
    // Up to four numbers of each element, which a view of it shows as a colour.
    std::vector<Component> components = {{0}, {4}, {8}, {12}};
    bool isTopRowFirst = false;
    // Otherwise what a pixel pass draws is clamped and rounded to 8 bits.
    bool isFloat = true;
    // It is zero again at the start of each frame.
    bool isTransient = false;
    // Kiln made it, to carry a picture from one pass to another.
    bool isInternal = false;
    // Where it is declared, if that is in a directive.
    Location location;
};

// Of an image, each level halves the one before, rounding down. Only a volume's slices are halved.
Extent extentOfLevel(const Extent& extent, TextureShape shape, int level);
int fullLevelCount(const Extent& extent, TextureShape shape);

}  // namespace kiln
