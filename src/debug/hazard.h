#pragma once

#include <array>
#include <optional>

#include "debug/source_line.h"

namespace kiln::debug {

// Something undefined that a line does, or that Kiln forgives and another host may not.
struct Hazard {
    enum class Kind {
        Nan,
        Infinity,
        NegativePower,
        ReversedSmoothstep,
        ReversedClamp,
        DivisionByZero,
        IndexOutOfRange,
        UnsetRead,
        DivergentDerivative,
        HalfOverflow,
        // The output is NaN, and no line of the pass made it so.
        NanFromOutside,
    };

    SourceLine place;
    Kind kind = Kind::Nan;
    // The function, operation or variable.
    std::string subject;

    bool makesNan() const { return kind == Kind::Nan || kind == Kind::NegativePower || kind == Kind::NanFromOutside; }
    // Then it may reach the output.
    bool makesNonFinite() const { return makesNan() || kind == Kind::Infinity; }
    auto operator<=>(const Hazard&) const = default;
};

// A hazard that happened.
struct Finding {
    Hazard hazard;
    // Of the pass's invocations: those in which it happened, and those whose output it then spoilt.
    double share = 0;
    double spoiltShare = 0;
    // "pixel", and "the picture", as Target has them.
    std::string unit;
    std::string output;
    // Such as "pixel 12,40", and "sqrt(-0.25)". The second may be empty.
    std::string example;
    std::string operation;
    double time = 0;
    // Only if the shader follows it.
    std::optional<double> progress;
    std::array<int64_t, 3> position = {};
    // Empty for the last pass.
    std::string pass;
};

// "nan", "negative-pow" and so on.
const char* nameOf(Hazard::Kind kind);
// Such as "sqrt makes NaN".
std::string describe(const Hazard& hazard);
// A warning, with the share of pixels and the example.
Diagnostic diagnosticOf(const Finding& finding);
// Such as "12.5%". It never rounds to 0% or to 100%.
std::string formatShare(double share);

}  // namespace kiln::debug
