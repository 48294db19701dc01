#include "program/glslang_log.h"

#include <algorithm>
#include <charconv>

#include "core/text.h"
#include "program/embedded.h"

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
    message.token = entry.substr(placeEnd + 3, tokenEnd - placeEnd - 3);
    message.text = trim(entry.substr(tokenEnd + 4));
    return message;
}

// glslang spells types out at length, with their storage.
std::string withGlslTypeNames(std::string text) {
    for (const char* noise : {"layout( column_major std140) ", "gl_FragCoord ", "temp ", "global ",
                              "const (read only) ", "const ", "uniform ", "inout ", "in ", "out ", "smooth "}) {
        text = replaceAll(replaceAll(text, fmt::format("' {}", noise), "'"), fmt::format("'{}", noise), "'");
    }
    text = replaceAll(replaceAll(text, "-element array of ", " of "), " FragCoord", "");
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

// What stands between the quotes of the message's `index`th pair.
std::string_view quotedIn(std::string_view text, size_t index) {
    const std::vector<std::string_view> pieces = split(text, '\'');
    return 2 * index + 1 < pieces.size() ? trim(pieces[2 * index + 1]) : "";
}

std::string inPlainWords(const GlslangMessage& message) {
    const std::string text = withGlslTypeNames(message.text);
    if (text.starts_with("wrong operand types"))
        return fmt::format("'{}' cannot be used between the types {} and {}", message.token, quotedIn(text, 1),
                           quotedIn(text, 2));
    if (text.starts_with("cannot convert from"))
        return fmt::format("the value has the type {}, where {} is needed", quotedIn(text, 0), quotedIn(text, 1));
    if (text.starts_with("wrong operand type"))
        return fmt::format("'{}' cannot be used on a value of this type", message.token);
    if (text.starts_with("l-value required")) {
        const size_t cause = text.find('(');
        return "this cannot be assigned to" + (cause == std::string::npos ? "" : " " + text.substr(cause));
    }
    // Each line is the start of glslang's words, a tab, and Kiln's, in which @ is the token.
    for (const std::string_view line : split(embedded::glslang_messages_txt, '\n')) {
        const std::vector<std::string_view> sides = split(line, '\t');
        if (sides.size() == 2 && text.starts_with(sides[0])) return replaceAll(sides[1], "@", message.token);
    }
    return message.token.empty() ? text : fmt::format("'{}': {}", message.token, text);
}

// glslang places an error in a call or a function's head at the closing bracket, and users look for it at the name.
int lineOfName(const std::vector<std::string_view>& lines, const GlslangMessage& message) {
    if (lines[message.line - 1] != ")" || message.text.starts_with("syntax error")) return message.line;
    for (int line = message.line, depth = 0; line > 1; --line) {
        depth += lines[line - 1] == ")" ? 1 : lines[line - 1] == "(" ? -1 : 0;
        if (depth == 0) return line - 1;
    }
    return message.line;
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

Error compileError(std::string_view log, const GlslText& glsl) {
    // glslang's later errors mostly follow from its first.
    const GlslangMessage message = readGlslangErrors(log).front();
    const std::vector<std::string_view> lines = split(glsl.text(), '\n');
    const std::string words = inPlainWords(message);
    if (glsl.isWrittenByUser(message.line)) return Error(words, glsl.origin(lineOfName(lines, message)));

    // The host's code fails where the user's does not fit it, and the linker names a function but no line.
    for (int line = 1; line <= std::ssize(lines); ++line) {
        const std::string_view token = lines[line - 1];
        const bool isNamed =
            message.line > 0 ? token == message.token : message.text.ends_with(fmt::format(" {}", token));
        if (isNamed && isIdentifier(token) && glsl.isWrittenByUser(line)) return Error(words, glsl.origin(line));
    }
    for (int line = message.line > 0 ? message.line : static_cast<int>(lines.size()); line > 0; --line) {
        if (glsl.isWrittenByUser(line)) return Error(words, glsl.origin(line));
    }
    const bool hasLine = message.line > 0 && message.line <= std::ssize(lines);
    return Error(fmt::format("this is a bug in Kiln, which wrote GLSL that does not compile: {} in \"{}\"", words,
                             hasLine ? trim(lines[message.line - 1]) : ""),
                 glsl.origin(message.line));
}

}  // namespace kiln
