#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// SHA-256, in hexadecimal.
std::string digestOf(std::string_view bytes);
std::string digestOfFile(const std::filesystem::path& path);

std::string dataUrl(std::string_view mediaType, std::string_view bytes);
// A relative path as a link to it.
std::string urlOfPath(const std::filesystem::path& path);
std::filesystem::path pathOfUrl(const std::string& url);
// For the text or an attribute of HTML or XML.
std::string escapeMarkup(std::string_view text);
// Valid UTF-8, with blanks in place of control characters other than line ends and tabs.
std::string printable(std::string_view text);

// As "1:05" or "1:02:05".
std::string clockTime(double seconds);

// As one word of a shell command.
std::string shellWord(const std::string& text);
// Splits as a shell would, and expands nothing. Fails at an open quote.
std::vector<std::string> shellWords(const std::string& text);

}  // namespace kiln
