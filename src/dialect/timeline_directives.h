// @animate, @midi, @music, @taps and @fades.
#pragma once

#include "dialect/directives.h"
#include "dialect/load.h"

namespace kiln {

// "@animate NAME = EXPRESSION", which goes on in the next comment lines while a bracket is open.
struct AnimateDirective {
    std::string name;
    // The part of each line that holds the expression, and where that begins.
    std::vector<std::pair<std::string, Location>> lines;
    Location location;
};

std::vector<AnimateDirective> findAnimateDirectives(const SourceFile& source);
// For `parameter`, which is one of `parameters`.
Expression parseAnimate(const AnimateDirective& directive, const std::vector<Parameter>& parameters,
                        const Parameter& parameter);

// Times in seconds, separated by commas or spaces, sorted. Nothing if it is something else.
std::optional<std::vector<double>> parseTaps(std::string_view text);

void applyTimelineDirectives(const SourceFile& source, const LoadOptions& options, Program& program);

}  // namespace kiln
