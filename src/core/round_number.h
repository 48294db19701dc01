#pragma once

#include <cmath>

namespace kiln {

// What a step of the last digit is worth when `value`, which must be above zero, is written to that many significant
// digits: 100 for 345 to one digit, and 10 to two.
inline double lastDigitStep(double value, int digits = 1) {
    return std::pow(10, std::floor(std::log10(value)) + 1 - digits);
}

// The nearest of 1, 2 and 5 times a power of ten. `value` must be above zero.
inline double nearestRoundNumber(double value) {
    const double power = lastDigitStep(value);
    return power * (value < 1.5 * power ? 1 : value < 3.5 * power ? 2 : value < 7.5 * power ? 5 : 10);
}

}  // namespace kiln
