#pragma once

#include <cstddef>

namespace kiln {

struct Size {
    int width = 0;
    int height = 0;

    size_t area() const { return static_cast<size_t>(width) * height; }
    bool operator==(const Size&) const = default;
};

template <typename Integer>
constexpr Integer divideRoundingUp(Integer value, Integer divisor) {
    return (value + divisor - 1) / divisor;
}

}  // namespace kiln
