#pragma once

#include <string>
#include <vector>

#include "core/geometry.h"

namespace kiln {

// The display of one of Apple's devices, held upright.
struct Screen {
    std::string name;
    Size pixels;
    double pixelsPerPoint = 1;
};

inline const std::vector<Screen>& screens() {
    static const std::vector<Screen> all = {{"iphone", {1206, 2622}, 3},
                                            {"iphone-max", {1320, 2868}, 3},
                                            {"iphone-se", {750, 1334}, 2},
                                            {"ipad", {1640, 2360}, 2}};
    return all;
}

}  // namespace kiln
