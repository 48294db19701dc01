#pragma once

#include <array>
#include <string>
#include <vector>

namespace kiln {

// The way from one key into the next.
struct Easing {
    enum class Kind { Linear, Ease, In, Out, Hold, Spring, Bezier };

    Kind kind = Kind::Linear;
    // Of a Bezier, as in CSS: x and y of its two control points. Each x is from 0 to 1.
    std::array<double, 4> handles = {};

    bool operator==(const Easing&) const = default;
};

// In the order of Easing::Kind.
const std::vector<std::string>& easingNames();

// How far the value has gone, when this share of the time has. A spring and a Bezier can overshoot.
double ease(const Easing& easing, double share);

// Such as "ease" or "bezier(0.2, 0, 0, 1)".
std::string format(const Easing& easing);

}  // namespace kiln
