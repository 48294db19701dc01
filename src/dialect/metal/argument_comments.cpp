#include "dialect/metal/argument_comments.h"

#include <algorithm>
#include <numeric>
#include <regex>

#include "core/text.h"

namespace kiln::metal {
namespace {

// The matcher recurses for each character.
constexpr size_t longestComment = 200;

std::optional<Range> rangeIn(const std::string& comment) {
    static const std::regex pattern(
        R"((?:^|[\s(\[:])(-?\d*\.?\d+) *(?:-|–|\.\.\.?|to|~) *(-?\d*\.?\d+)(?![\w%]|\.\d))");
    std::smatch match;
    if (!std::regex_search(comment, match, pattern)) return std::nullopt;
    const Range range = {parseNumber(match.str(1)).value_or(0), parseNumber(match.str(2)).value_or(0)};
    return range.min < range.max ? std::optional(range) : std::nullopt;
}

}  // namespace

void readArgumentComment(Parameter& parameter, const Location& declaration) {
    const std::string_view line = declaration.lineText;
    const size_t slashes = line.find("//", std::max(declaration.column, 1) - 1);
    if (slashes == std::string_view::npos || line.size() - slashes > longestComment) return;
    // On a line with several declarations, it could speak of any.
    const std::string_view code = trim(line.substr(0, slashes));
    if (code.find_first_of(",;") < code.size() - 1) return;
    const std::string_view comment = trim(line.substr(std::min(line.find_first_not_of("/<!", slashes), line.size())));
    parameter.description = comment;
    if (parameter.type == ValueType() && std::holds_alternative<Numbers>(parameter.value))
        parameter.range = rangeIn(parameter.description);
}

void guessWithinRange(Parameter& parameter) {
    if (isOutsideRange(parameter)) parameter.value = Numbers{std::midpoint(parameter.range->min, parameter.range->max)};
}

}  // namespace kiln::metal
