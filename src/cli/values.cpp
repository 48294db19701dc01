#include "cli/values.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "artwork/export_plan.h"
#include "core/text.h"

namespace kiln {
namespace {

std::optional<int64_t> parseInteger(std::string_view text, int64_t min, int64_t max) {
    const std::optional<double> number = parseNumber(text);
    if (!number || *number != std::floor(*number) || *number < static_cast<double>(min) ||
        *number > static_cast<double>(max)) {
        return std::nullopt;
    }
    return static_cast<int64_t>(*number);
}

}  // namespace

double readNumber(const std::string& text, double min, double max) {
    const std::optional<double> number = parseNumber(text);
    if (!number || *number < min || *number > max) failUsage("takes a number from {} to {}", min, max);
    return *number;
}

double readPositive(const std::string& text, double max) {
    const std::optional<double> number = parseNumber(text);
    if (!number || *number <= 0 || *number > max) failUsage("takes a number above 0 and up to {}", max);
    return *number;
}

int64_t readInteger(const std::string& text, int64_t min, int64_t max) {
    const std::optional<int64_t> number = parseInteger(text, min, max);
    if (!number) failUsage("takes a whole number from {} to {}", min, max);
    return *number;
}

std::vector<double> readNumbers(const std::string& text, size_t count, std::string_view form) {
    std::vector<double> numbers;
    for (const std::string_view piece : split(text, ',')) {
        if (!parseNumber(piece)) failUsage("takes {}", form);
        numbers.push_back(*parseNumber(piece));
    }
    if (numbers.size() != count) failUsage("takes {}", form);
    return numbers;
}

Size readSize(const std::string& text) {
    const std::string plain = replaceAll(lowerCase(text), "×", "x");
    const std::vector<std::string_view> sides = split(plain, 'x');
    const std::optional<int64_t> width = parseInteger(sides.front(), 1, maxSide);
    const std::optional<int64_t> height = parseInteger(sides.back(), 1, maxSide);
    if (sides.size() != 2 || !width || !height || static_cast<size_t>(*width * *height) > maxPixels) {
        failUsage("takes WIDTHxHEIGHT, each from 1 to {} and at most {} megapixels together", maxSide,
                  maxPixels / 1'000'000);
    }
    return {static_cast<int>(*width), static_cast<int>(*height)};
}

FrameRate readFrameRate(const std::string& text) {
    constexpr int64_t precision = 100'000;
    const std::vector<std::string_view> parts = split(text, '/');
    FrameRate rate = {0, 1};
    if (parts.size() == 2) {
        rate = {parseInteger(parts[0], 1, INT32_MAX).value_or(0),
                parseInteger(parts[1], 1, INT32_MAX).value_or(INT64_MAX)};
    } else if (const std::optional<double> number = parseNumber(text); number > 0 && number <= maxFrameRate) {
        rate = {std::llround(*number * precision), precision};
    }
    if (rate.perSecond() < minFrameRate || rate.perSecond() > maxFrameRate) {
        failUsage("takes a number from {} to {}, or a fraction such as 30000/1001", minFrameRate, maxFrameRate);
    }
    const int64_t common = std::gcd(rate.numerator, rate.denominator);
    return {rate.numerator / common, rate.denominator / common};
}

std::pair<std::string, std::string> readAssignment(const std::string& text, std::string_view form) {
    const size_t sign = text.find('=');
    if (sign == std::string::npos || sign == 0 || sign + 1 == text.size()) failUsage("takes {}", form);
    return {std::string(trim(text.substr(0, sign))), text.substr(sign + 1)};
}

size_t readChoice(const std::string& text, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, lowerCase(text));
    if (found == choices.end()) failUsage("takes one of {}", join(choices, ", "));
    return found - choices.begin();
}

}  // namespace kiln
