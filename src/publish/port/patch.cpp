#include "publish/port/patch.h"

#include "core/text.h"
#include "glsl/lexer.h"

namespace kiln::port {
namespace {

bool wouldMerge(char left, char right) {
    const auto isSign = [](char letter) {
        return std::string_view("+-*/<>=&|^!").find(letter) != std::string_view::npos;
    };
    return (isIdentifierCharacter(left) && (isIdentifierCharacter(right) || right == '"')) ||
           (isSign(left) && isSign(right));
}

}  // namespace

std::string changed(const std::string& text, const Change& change) {
    return change.before + change.replacement.value_or(text) + change.after;
}

glsl::Words namesIn(const std::string& code) {
    glsl::Words names;
    for (const glsl::Token& token : glsl::lexAt(code, {})) {
        if (token.isName()) names.insert(token.text);
    }
    return names;
}

void Patch::replace(size_t token, std::string text, bool joinsLeft) {
    if (text != tokens_[token].text || changes_[token].replacement) changes_[token].replacement = std::move(text);
    changes_[token].joinsLeft = joinsLeft;
}

void Patch::erase(glsl::TokenRange range) {
    for (size_t at = range.begin; at < range.end; ++at) changes_[at] = {.replacement = ""};
}

void Patch::wrap(glsl::TokenRange range, const std::string& before, const std::string& after) {
    changes_[range.begin].before.insert(0, before);
    changes_[range.end - 1].after += after;
}

void Patch::send(glsl::TokenRange range, Destination destination) {
    for (size_t at = range.begin; at < range.end; ++at) destinations_[at] = destination;
}

std::string Patch::text(glsl::TokenRange range) const {
    std::string code;
    for (size_t at = range.begin; at < range.end; ++at) {
        const std::string piece = changed(tokens_[at].text, changes_[at]);
        if (piece.empty()) continue;
        const bool isSpaced =
            tokens_[at].followsSpace && !changes_[at].joinsLeft && !code.ends_with('(') && !code.ends_with(' ');
        if (!code.empty() && (isSpaced || wouldMerge(code.back(), piece.front()))) code += ' ';
        code += piece;
    }
    return code;
}

}  // namespace kiln::port
