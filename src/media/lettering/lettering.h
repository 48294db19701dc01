// Text as a picture, in any script.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "media/picture.h"

namespace kiln {

inline constexpr size_t maxLetteringBytes = 4096;

struct LetteringStyle {
    // As Pango names fonts: "Inter Bold".
    std::string font = "Inter SemiBold";
    // The em, as a share of the picture's shorter side.
    double size = 0.06;
    Color color = {1, 1, 1, 1};
    // 0 is the left or the top, and 1 the right or the bottom.
    double across = 0.5;
    double down = 1;
    // The seconds that it takes to appear, and to go.
    double fade = 0;
    // Sets it off from a bright picture.
    bool hasShadow = true;
};

// Plain text that shows from one time until another.
struct Caption {
    double opacityAt(double time) const;

    std::string text;
    LetteringStyle style;
    double from = -HUGE_VAL;
    double to = HUGE_VAL;
};

// Those that show at this time, on nothing. Lines wrap, and text that is still too tall shrinks to fit.
Picture drawCaptions(const std::vector<Caption>& captions, double time, Size size);

}  // namespace kiln
