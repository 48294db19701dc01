#pragma once

#include <nlohmann/json.hpp>

#include "core/source_file.h"

namespace kiln {

// Parses the part of a file from `begin` to `end`. A syntax error is reported at its line and column.
inline nlohmann::json parseJson(const SourceFile& source, size_t begin = 0, size_t end = std::string::npos) {
    using nlohmann::json;
    constexpr int maxDepth = 256;
    const std::string_view text = std::string_view(source.text).substr(begin, end - begin);
    // The library's own way to watch the depth takes time that grows with the square of a list's length.
    bool isQuoted = false;
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (character == '\\') ++at;
        if (character == '"') isQuoted = !isQuoted;
        if (isQuoted) continue;
        if (character == ']' || character == '}') --depth;
        if ((character == '[' || character == '{') && ++depth > maxDepth)
            failAt(source.locateOffset(begin + at), "the JSON nests more than {} deep", maxDepth);
    }
    try {
        return json::parse(text);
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

// What an exception of the library says, without its code.
inline std::string_view causeOf(const nlohmann::json::exception& error) {
    const std::string_view text = error.what();
    return text.substr(text.find("] ") + 2);
}

}  // namespace kiln
