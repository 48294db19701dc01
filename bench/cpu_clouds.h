#pragma once

#include <span>

#include "core/geometry.h"

namespace kiln {

// 18 octaves, each of about 80 sums, products and floors once equal expressions are shared.
inline constexpr int cloudOperationsPerPixel = 18 * 80;

// One row of cpu_clouds.metal, counted from the bottom, as four floats to a pixel.
void shadeCloudsByHand(Size size, float time, int row, std::span<float> colors);

}  // namespace kiln
