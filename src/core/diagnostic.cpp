#include "core/diagnostic.h"

#include <algorithm>

namespace kiln {
namespace {

const char* label(Severity severity) {
    switch (severity) {
        case Severity::Note: return "note";
        case Severity::Warning: return "warning";
        case Severity::Error: break;
    }
    return "error";
}

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

// The line and its caret. Of a very long line, as in a minified shader, only the part around the caret.
std::string excerpt(const Location& location) {
    constexpr size_t reach = 100;
    const std::string& line = location.lineText;
    const size_t caret = std::min<size_t>(std::max(location.column, 1) - 1, line.size());
    size_t begin = caret > reach ? caret - reach : 0;
    size_t end = std::min(line.size(), caret + reach);
    while (begin > 0 && continuesCharacter(line[begin])) --begin;
    while (end < line.size() && continuesCharacter(line[end])) ++end;

    std::string text = "\n" + line.substr(begin, end - begin);
    if (location.column == 0) return text;
    text += '\n';
    for (size_t i = begin; i < caret; ++i) {
        if (!continuesCharacter(line[i])) text += line[i] == '\t' ? '\t' : ' ';
    }
    return text + '^';
}

std::string formatAll(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + format(diagnostic);
    return text;
}

}  // namespace

std::string format(const Diagnostic& diagnostic) {
    const Location& location = diagnostic.location;
    std::string text = location.file.empty() ? "kiln" : location.file;
    if (location.line > 0) text += fmt::format(":{}", location.line);
    if (location.line > 0 && location.column > 0) text += fmt::format(":{}", location.column);
    text += fmt::format(": {}: {}", label(diagnostic.severity), diagnostic.message);
    return location.lineText.empty() ? text : text + excerpt(location);
}

Error::Error(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(formatAll(diagnostics)), diagnostics_(std::move(diagnostics)) {}

Error::Error(std::string message, Location location)
    : Error(std::vector<Diagnostic>{{Severity::Error, std::move(message), std::move(location)}}) {}

}  // namespace kiln
