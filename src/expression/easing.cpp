#include "expression/easing.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace kiln {
namespace {

double bezierAxis(double first, double second, double t) {
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

double alongBezier(const std::array<double, 4>& handles, double share) {
    // With both x from 0 to 1, x never falls, so halving finds it.
    double t = 0;
    double step = 0.5;
    for (int i = 0; i < 32; ++i, step /= 2) {
        if (bezierAxis(handles[0], handles[2], t + step) <= share) t += step;
    }
    return bezierAxis(handles[1], handles[3], t);
}

}  // namespace

const std::vector<std::string>& easingNames() {
    static const std::vector<std::string> names = {"linear", "ease", "in", "out", "hold", "spring", "bezier"};
    return names;
}

double ease(const Easing& easing, double share) {
    switch (easing.kind) {
        case Easing::Kind::Linear: return share;
        case Easing::Kind::Ease: return share * share * (3 - 2 * share);
        case Easing::Kind::In: return share * share;
        case Easing::Kind::Out: return share * (2 - share);
        case Easing::Kind::Hold: return share < 1 ? 0 : 1;
        // Two swings and a quarter, so that it is on the key at the key's time.
        case Easing::Kind::Spring: return 1 - std::exp(-5 * share) * std::cos(4.5 * std::numbers::pi * share);
        case Easing::Kind::Bezier: break;
    }
    return alongBezier(easing.handles, share);
}

std::string format(const Easing& easing) {
    const std::string& name = easingNames().at(static_cast<size_t>(easing.kind));
    return easing.kind == Easing::Kind::Bezier ? fmt::format("{}({})", name, fmt::join(easing.handles, ", ")) : name;
}

}  // namespace kiln
