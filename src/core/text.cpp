#include "core/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/unicode.h"

namespace kiln {
namespace {

size_t leadingSpaceLength(std::string_view text) {
    if (text.empty()) return 0;
    return text.front() == ' ' || (text.front() >= '\t' && text.front() <= '\r') ? 1 : wideSpaceLength(text);
}

size_t trailingSpaceLength(std::string_view text) {
    constexpr size_t longestSpace = 3;
    for (size_t length = 1; length <= std::min(longestSpace, text.size()); ++length) {
        if (leadingSpaceLength(text.substr(text.size() - length)) == length) return length;
    }
    return 0;
}

size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    while (const size_t length = leadingSpaceLength(text)) text.remove_prefix(length);
    while (const size_t length = trailingSpaceLength(text)) text.remove_suffix(length);
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lower;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        pieces.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (size_t i = 0; i < pieces.size(); ++i) text.append(i > 0 ? separator : "").append(pieces[i]);
    return text;
}

std::string_view takeWord(std::string_view& text) {
    text = trim(text);
    size_t end = 0;
    while (end < text.size() && leadingSpaceLength(text.substr(end)) == 0) ++end;
    const std::string_view word = text.substr(0, end);
    text = trim(text.substr(end));
    return word;
}

std::string_view takeLastWord(std::string_view& text) {
    text = trim(text);
    size_t start = text.size();
    while (start > 0 && trailingSpaceLength(text.substr(0, start)) == 0) --start;
    const std::string_view word = text.substr(start);
    text = trim(text.substr(0, start));
    return word;
}

bool isIdentifierCharacter(char character) {
    return character == '_' || (character >= '0' && character <= '9') || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, isIdentifierCharacter);
}

std::optional<double> parseNumber(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::optional<std::string> nearestName(std::string_view name, const std::vector<std::string>& candidates) {
    std::optional<std::string> nearest;
    size_t best = std::max<size_t>(2, name.size() / 3) + 1;
    for (const std::string& candidate : candidates) {
        const size_t distance = editDistance(lowerCase(name), lowerCase(candidate));
        if (distance < best && distance < std::max(name.size(), candidate.size())) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
    if (const auto nearest = nearestName(name, candidates)) return "; did you mean '" + *nearest + "'?";
    return candidates.empty() ? "; there are none" : "; choose from " + join(candidates, ", ");
}

}  // namespace kiln
