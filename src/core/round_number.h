#pragma once

#include <cmath>

namespace kiln {

// The nearest of 1, 2 and 5 times a power of ten. `value` must be above zero.
inline double nearestRoundNumber(double value) {
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value < 1.5 * power ? 1 : value < 3.5 * power ? 2 : value < 7.5 * power ? 5 : 10);
}

}  // namespace kiln
