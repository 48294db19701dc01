#pragma once

#include "debug/watch.h"

namespace kiln::debug {

// How a field's values become colours.
struct ColorScale {
    enum class Kind {
        // From dark to bright.
        Rising,
        // Blue below zero and orange above, with contour lines, as for a signed distance.
        Signed,
        // The first three components are red, green and blue.
        Channels,
    };

    // Of a scalar, or of one channel.
    Color colorOf(float value) const;
    // Such as "-0.5 to 1.2, with a contour line every 0.1".
    std::string describe() const;

    Kind kind = Kind::Rising;
    float low = 0;
    float high = 1;
    float contourStep = 0;
    // A few values lie far outside, and would leave no contrast for the rest.
    bool isClipped = false;
};

ColorScale scaleFor(const ValueField& field);

// NaN is magenta, infinity cyan, and where there is no value there is a grey checker.
Picture falseColorOf(const ValueField& field, const ColorScale& scale);

// Draws the scale over the bottom of a picture, if that is large enough.
void drawLegend(Picture& picture, const ColorScale& scale, const std::string& title);

}  // namespace kiln::debug
