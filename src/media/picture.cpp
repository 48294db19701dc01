#include "media/picture.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/diagnostic.h"

namespace kiln {

Picture::Picture(Size pictureSize, bool holdsFloats, int layers)
    : size(pictureSize), depth(layers), isFloat(holdsFloats), texels(rowBytes() * size.height * depth) {}

Color Picture::at(size_t index) const {
    Color color;
    if (isFloat) {
        std::memcpy(color.data(), &texels[index * sizeof(Color)], sizeof(Color));
    } else {
        for (size_t i = 0; i < 4; ++i) color[i] = static_cast<float>(texels[index * 4 + i]) / 255;
    }
    return color;
}

void Picture::set(size_t index, const Color& color) {
    if (isFloat) {
        std::memcpy(&texels[index * sizeof(Color)], color.data(), sizeof(Color));
        return;
    }
    for (size_t i = 0; i < 4; ++i) {
        texels[index * 4 + i] = static_cast<std::byte>(std::lrint(std::clamp(color[i], 0.0F, 1.0F) * 255));
    }
}

void checkPictureSize(Size size, const std::filesystem::path& path) {
    if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= maxPictureSide) return;
    fail("'{}' is {}x{}; a picture to read may be at most {} pixels on a side", path.string(), size.width, size.height,
         maxPictureSide);
}

float linearFromSrgb(float value) {
    return value > 0.04045F ? std::pow((value + 0.055F) / 1.055F, 2.4F) : value / 12.92F;
}

float srgbFromLinear(float value) {
    return value > 0.0031308F ? 1.055F * std::pow(value, 1 / 2.4F) - 0.055F : value * 12.92F;
}

}  // namespace kiln
