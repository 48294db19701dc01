#pragma once

#include <span>

#include "core/geometry.h"

namespace kiln {

// One row of cpu_clouds.metal, counted from the bottom, as four floats to a pixel.
void shadeCloudsByHand(Size size, float time, int row, std::span<float> colors);

}  // namespace kiln
