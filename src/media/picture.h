#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "core/geometry.h"

namespace kiln {

using Color = std::array<float, 4>;

// RGBA, top row first, in sRGB with straight alpha. The faces of a cube or the slices of a volume follow each other.
struct Picture {
    Picture() = default;
    Picture(Size pictureSize, bool holdsFloats, int layers = 1);

    size_t rowBytes() const { return static_cast<size_t>(size.width) * (isFloat ? sizeof(Color) : 4); }
    size_t pixelCount() const { return size.area() * depth; }
    Color at(size_t index) const;
    void set(size_t index, const Color& color);

    Size size;
    int depth = 1;
    // Otherwise a byte to a channel.
    bool isFloat = false;
    std::vector<std::byte> texels;
};

// The most that any device samples.
inline constexpr int maxPictureSide = 16384;

// Refuses a picture over the limit before memory is spent on it.
void checkPictureSize(Size size, const std::filesystem::path& path);

float linearFromSrgb(float value);
float srgbFromLinear(float value);

}  // namespace kiln
