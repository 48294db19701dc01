#include "dialect/json_source.h"

#include "core/unicode.h"

namespace kiln {
namespace {

constexpr int maxJsonDepth = 256;

size_t jsonStringLength(std::string_view text) {
    size_t at = 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

size_t jsonCommentLength(std::string_view text) {
    if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
    const size_t end = text.starts_with("/*") ? text.find("*/", 2) : std::string_view::npos;
    return end == std::string_view::npos ? 0 : end + 2;
}

// What is not JSON becomes spaces, so that offsets hold. The depth is checked here too, since the library's own way
// takes time that grows with the square of a list's length.
std::string plainJson(const SourceFile& source, JsonRules rules, size_t begin, size_t end) {
    std::string text = source.text.substr(begin, end - begin);
    const auto blank = [&](size_t at, size_t length, std::string_view what) {
        if (rules == JsonRules::Strict) failAt(source.locateOffset(begin + at), "JSON does not allow {}", what);
        text.replace(at, length, length, ' ');
    };
    int depth = 0;
    size_t comma = std::string::npos;
    for (size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (const size_t length = jsonCommentLength(rest); length > 0) blank(at, length, "comments");
        if (const size_t length = wideBlankLength(rest); length > 0)
            blank(at, length, describeFirstCharacter(rest) + " as a space");
        const char character = text[at];
        if (character == ' ' || character == '\t' || character == '\n') continue;
        if (character == '"') at += jsonStringLength(rest) - 1;
        if (character == ']' || character == '}') {
            if (comma != std::string::npos) blank(comma, 1, "a comma before a closing bracket");
            --depth;
        }
        if ((character == '[' || character == '{') && ++depth > maxJsonDepth)
            failAt(source.locateOffset(begin + at), "the JSON nests more than {} deep", maxJsonDepth);
        comma = character == ',' ? at : std::string::npos;
    }
    return text;
}

}  // namespace

nlohmann::json parseJson(const SourceFile& source, JsonRules rules, size_t begin, size_t end) {
    using nlohmann::json;
    try {
        return json::parse(plainJson(source, rules, begin, end));
    } catch (const json::parse_error& error) {
        // The library's text begins with its own idea of the place, and may end with a long quotation.
        std::string_view cause = error.what();
        cause = cause.substr(cause.find(": ") + 2);
        failAt(source.locateOffset(std::min(begin + error.byte - 1, source.text.size())), "the JSON is broken: {}",
               cause.substr(0, cause.find("; last read")));
    } catch (const json::out_of_range&) {
        failAt({source.name}, "the JSON holds a number that is too large");
    }
}

std::string_view causeOf(const nlohmann::json::exception& error) {
    const std::string_view text = error.what();
    return text.substr(text.find("] ") + 2);
}

}  // namespace kiln
