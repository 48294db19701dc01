#include "program/glslang_log.h"

#include <charconv>

#include "core/text.h"

namespace kiln {
namespace {

bool takePrefix(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

// "FILE:LINE: 'TOKEN' : TEXT", or a linker's plain words.
GlslangMessage readMessage(std::string_view entry) {
    GlslangMessage message;
    const size_t placeEnd = entry.find(": '");
    const size_t tokenEnd = entry.find("' : ", placeEnd);
    const size_t colon = entry.substr(0, placeEnd).rfind(':');
    if (tokenEnd == std::string_view::npos || colon == std::string_view::npos ||
        std::from_chars(&entry[colon + 1], &entry[placeEnd], message.line).ec != std::errc()) {
        takePrefix(entry, "Linking fragment stage: ");
        message.text = entry;
        return message;
    }
    message.file = entry.substr(0, colon);
    message.token = entry.substr(placeEnd + 3, tokenEnd - placeEnd - 3);
    message.text = trim(entry.substr(tokenEnd + 4));
    if (message.token == "#include") message.text = message.text.substr(0, message.text.find(" for header name: "));
    return message;
}

// glslang spells types out at length, with their storage.
std::string withGlslTypeNames(std::string text) {
    for (const char* noise : {" temp ", " global ", " const ", " uniform ", " in ", " out ", " inout ", " smooth "}) {
        text = replaceAll(text, fmt::format("'{}", noise), "'");
    }
    for (const char* precision : {"highp ", "mediump ", "lowp "}) text = replaceAll(text, precision, "");
    for (const char rows : {'2', '3', '4'}) {
        for (const auto& [scalar, prefix] : {std::pair{"float", ""}, {"int", "i"}, {"uint", "u"}, {"bool", "b"}}) {
            text = replaceAll(text, fmt::format("{}-component vector of {}", rows, scalar),
                              fmt::format("{}vec{}", prefix, rows));
        }
        text = replaceAll(text, fmt::format("{0}X{0} matrix of float", rows), fmt::format("mat{}", rows));
    }
    return text;
}

int columnOf(std::string_view token, std::string_view line) {
    for (size_t at = line.find(token); at != std::string_view::npos && !token.empty(); at = line.find(token, at + 1)) {
        const size_t end = at + token.size();
        const bool isInsideWord = isIdentifier(token) && ((at > 0 && isIdentifierCharacter(line[at - 1])) ||
                                                          (end < line.size() && isIdentifierCharacter(line[end])));
        if (!isInsideWord) return static_cast<int>(at) + 1;
    }
    const size_t firstCharacter = line.find_first_not_of(" \t");
    return firstCharacter == std::string_view::npos ? 1 : static_cast<int>(firstCharacter) + 1;
}

}  // namespace

std::vector<GlslangMessage> readGlslangErrors(std::string_view log) {
    std::vector<GlslangMessage> messages;
    for (std::string_view line : split(log, '\n')) {
        // A linker's error goes on in indented lines, with mangled names.
        if (line.starts_with("    ") && !messages.empty()) {
            messages.back().text += fmt::format(" {}", trim(line.substr(0, line.find('('))));
        }
        if (!takePrefix(line, "ERROR: ") || line.find("compilation errors.") != std::string_view::npos) continue;
        GlslangMessage message = readMessage(line);
        if (message.text != "compilation terminated") messages.push_back(std::move(message));
    }
    if (messages.empty()) messages.push_back({.text = std::string(trim(log))});
    return messages;
}

Diagnostic diagnosticAt(Location location, const GlslangMessage& message) {
    if (location.line > 0) location.column = columnOf(message.token, location.lineText);
    const std::string text = withGlslTypeNames(message.text);
    return {Severity::Error, message.token.empty() ? text : fmt::format("'{}': {}", message.token, text), location};
}

Error compileError(std::string_view log, const GlslText& glsl) {
    // glslang's later errors mostly follow from its first.
    const GlslangMessage message = readGlslangErrors(log).front();
    if (glsl.isWrittenByUser(message.line)) return Error({diagnosticAt(glsl.origin(message.line), message)});

    // An unclosed brace or a missing function is noticed only after the user's last line.
    const std::vector<std::string_view> lines = split(glsl.text(), '\n');
    for (int line = message.line > 0 ? message.line : static_cast<int>(lines.size()); line > 0; --line) {
        if (!glsl.isWrittenByUser(line)) continue;
        const Location last = glsl.origin(line);
        return Error({diagnosticAt(message.line > 0 ? last : Location{last.file}, message)});
    }
    const bool hasLine = message.line > 0 && message.line <= std::ssize(lines);
    return Error(fmt::format("this is a bug in Kiln, which wrote GLSL that does not compile: {} in \"{}\"",
                             diagnosticAt({}, message).message, hasLine ? trim(lines[message.line - 1]) : ""),
                 glsl.origin(message.line));
}

}  // namespace kiln
