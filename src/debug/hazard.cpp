#include "debug/hazard.h"

#include <array>

namespace kiln::debug {
namespace {

struct HazardWords {
    const char* name;
    // With the subject in its braces.
    const char* description;
};

const HazardWords& wordsFor(Hazard::Kind kind) {
    static constexpr std::array<HazardWords, 11> words = {{
        {"nan", "{} makes NaN"},
        {"infinity", "{} makes infinity"},
        {"negative-pow", "{} of a negative number is undefined"},
        {"reversed-smoothstep", "{} is undefined unless its first edge is below its second"},
        {"reversed-clamp", "{} is undefined when its minimum is above its maximum"},
        {"division-by-zero", "{} by zero is undefined"},
        {"index-out-of-range", "an index into '{}' is out of range"},
        {"read-before-write", "'{}' is read before it is written"},
        {"divergent-derivative", "{} needs neighbouring pixels that took another branch"},
        {"half-overflow", "{} overflows a half, whose limit is 65504"},
        {"nan-from-outside", "{} is given NaN by an input, a buffer or a cast of bits"},
    }};
    return words.at(static_cast<size_t>(kind));
}

}  // namespace

const char* nameOf(Hazard::Kind kind) {
    return wordsFor(kind).name;
}

std::string describe(const Hazard& hazard) {
    return fmt::format(fmt::runtime(wordsFor(hazard.kind).description), hazard.subject);
}

std::string formatShare(double share) {
    if (share > 0 && share < 0.0001) return "under 0.01%";
    if (share < 1 && share > 0.999) return "over 99.9%";
    return fmt::format("{:.3g}%", share * 100);
}

Diagnostic diagnosticOf(const Finding& finding) {
    const Hazard& hazard = finding.hazard;
    std::string message = fmt::format("{}, in {} of {}s", describe(hazard), formatShare(finding.share), finding.unit);
    if (!finding.pass.empty()) message += fmt::format(" of the pass '{}'", finding.pass);
    if (finding.spoiltShare > 0) {
        message += fmt::format("; {} reaches {} in {}", hazard.makesNan() ? "NaN" : "infinity", finding.output,
                               formatShare(finding.spoiltShare));
    } else if (hazard.makesNonFinite() && hazard.kind != Hazard::Kind::NegativePower) {
        message += fmt::format("; no {} from it reaches {}", hazard.makesNan() ? "NaN" : "infinity", finding.output);
    }
    message += fmt::format("; for example {} at {:g} s", finding.example, finding.time);
    if (finding.progress) message += fmt::format(" with --progress {:g}", *finding.progress);
    if (!finding.operation.empty()) message += ": " + finding.operation;
    return {Severity::Warning, message, hazard.place.locate()};
}

}  // namespace kiln::debug
