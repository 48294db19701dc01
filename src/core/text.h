#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// Here and below, the no-break space and the other spaces of Unicode are blanks too, since web pages hold them.
std::string_view trim(std::string_view text);
std::string lowerCase(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

// Keeps empty pieces, and does not trim.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// Removes the first run of non-blanks from `text` and returns it.
std::string_view takeWord(std::string_view& text);
std::string_view takeLastWord(std::string_view& text);

bool isIdentifierCharacter(char character);
bool isIdentifier(std::string_view text);

// The whole of `text` as a finite number, in any locale.
std::optional<double> parseNumber(std::string_view text);

// The candidate that `name` is most likely a misspelling of, if one is close.
std::optional<std::string> nearestName(std::string_view name, const std::vector<std::string>& candidates);

// The end of a message about an unknown name: "; did you mean 'x'?", or the names that there are.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace kiln
