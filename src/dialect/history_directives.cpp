#include "dialect/history_directives.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/directives.h"
#include "program/chain.h"
#include "program/read_options.h"

namespace kiln {
namespace {

constexpr double maxStepsPerSecond = 100000;

void applyRate(const Directive& directive, Program& program) {
    const std::optional<double> rate = parseNumber(directive.text);
    if (!rate && program.kind != "episode") return;
    if (!rate || *rate <= 0 || *rate > maxStepsPerSecond)
        return refuseLine(
            directive, fmt::format("@rate takes a number of steps a second, above 0 and up to {}", maxStepsPerSecond),
            program);
    if (program.stages.front().stepsPerSecond > 0) return refuseLine(directive, "@rate was already given", program);
    const auto isStep = [](const Pass& pass) { return pass.schedule != Schedule::EachFrame; };
    if (std::any_of(program.passes.begin(), program.passes.end() - 1, isStep)) {
        program.stages.front().stepsPerSecond = *rate;
        return;
    }
    program.warnings.push_back({Severity::Warning,
                                "@rate is ignored: it sets the rate of buffer passes and kernels, and there are none",
                                directive.location});
}

// Returns whether the line is a directive.
bool applyFeedback(const Directive& directive, Program& program) {
    std::string_view name = directive.text;
    const std::vector<std::string> options = takeReadOptions(name);
    if (!isIdentifier(name)) {
        const std::string_view first = takeWord(name);
        if (program.kind == "episode" || findNamed(program.inputs, first))
            refuseLine(directive,
                       "expected @feedback NAME [OPTION...], with options from " + join(readOptionNames(), ", "),
                       program);
        return false;
    }
    if (!findNamed(program.inputs, name)) {
        refuseLine(directive,
                   fmt::format("no input texture is named '{}'{}", name, suggestion(name, namesOf(program.inputs))),
                   program);
        return false;
    }
    const auto readsAsFlat = [&](const TextureUse& use) {
        return use.source != name || use.shape == TextureShape::Flat;
    };
    if (!std::ranges::all_of(program.passes,
                             [&](const Pass& pass) { return std::ranges::all_of(pass.textures, readsAsFlat); }))
        failAt(directive.location, "'{}' must be a 2D texture to hold the last frame", name);

    std::optional<bool> isBottomRowFirst;
    for (const std::string& option : options) {
        if (option == "flip" || option == "noflip") isBottomRowFirst = option == "flip";
        if (option == "srgb" || option == "raw") {
            program.warnings.push_back({Severity::Warning,
                                        fmt::format("'{}' is ignored: it is for pictures read from files", option),
                                        directive.location});
        }
        setReadOptions(program, name, option);
    }
    feedBack(program, std::string(name), isBottomRowFirst);
    return true;
}

}  // namespace

void applyHistoryDirectives(const SourceFile& source, Program& program) {
    int feedbackLine = 0;
    for (const Directive& directive : findGraphDirectives(source)) {
        if (directive.name == "rate") applyRate(directive, program);
        if (directive.name != "feedback") continue;
        if (feedbackLine > 0) {
            refuseLine(directive, fmt::format("@feedback was already given on line {}", feedbackLine), program);
        } else if (applyFeedback(directive, program)) {
            feedbackLine = directive.location.line;
        }
    }
}

}  // namespace kiln
