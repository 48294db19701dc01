#include "glsl/edits.h"

#include <algorithm>

#include "glsl/lexer.h"

namespace kiln::glsl {
namespace {

bool isOneOf(const Token& token, std::initializer_list<std::string_view> texts) {
    return std::ranges::count(texts, token.text) > 0;
}

bool endsOperand(const Token& token) {
    return (token.isName() && !isOneOf(token, {"return", "if", "for", "while", "else", "switch"})) ||
           token.kind == Token::Kind::Number || isOneOf(token, {")", "]"});
}

bool wantsSpaceBefore(std::span<const Token> tokens, size_t at) {
    const Token& previous = tokens[at - 1];
    const Token& token = tokens[at];
    if (previous.kind == Token::Kind::Number && token == ".") return true;
    if (isOneOf(previous, {"(", "[", ".", "!", "~"}) || isOneOf(token, {")", "]", ",", ";", "."})) return false;
    if (isOneOf(token, {"(", "[", "++", "--"})) return !endsOperand(previous);
    const bool followsSign = isOneOf(previous, {"-", "+", "++", "--"}) && (at < 2 || !endsOperand(tokens[at - 2]));
    return !followsSign || !endsOperand(token);
}

}  // namespace

void Edits::erase(TokenRange range) {
    for (size_t at = range.begin; at < range.end; ++at) changes_[at] = {.replacement = ""};
}

Tokens Edits::tokens(TokenRange range) const {
    Tokens edited;
    auto next = changes_.lower_bound(range.begin);
    for (size_t at = range.begin; at < range.end; ++at) {
        const Token& token = tree_.tokens[at];
        if (next == changes_.end() || next->first != at) {
            edited.push_back(token);
            continue;
        }
        const Change& change = (next++)->second;
        std::ranges::move(lexAt(change.before + change.replacement.value_or(token.text) + change.after, token),
                          std::back_inserter(edited));
    }
    return edited;
}

std::string Edits::text(TokenRange range) const {
    std::string code;
    for (const Token& token : tokens(range)) code.append(code.empty() ? "" : " ").append(token.text);
    return code;
}

GlslText print(std::span<const Token> tokens) {
    constexpr int deepestIndent = 16;
    GlslText glsl;
    int depth = 0;
    for (size_t at = 0; at < tokens.size();) {
        const size_t begin = at;
        const Token& first = tokens[at];
        std::string line(static_cast<size_t>(std::clamp(depth - (first == "}" ? 1 : 0), 0, deepestIndent)) * 4, ' ');
        std::vector<GlslText::Column> columns;
        for (; at < tokens.size() && tokens[at].line == first.line && tokens[at].place.file == first.place.file; ++at) {
            if (at > begin && wantsSpaceBefore(tokens, at)) line += ' ';
            columns.push_back({static_cast<int>(line.size()) + 1, tokens[at].place.column});
            line += tokens[at].text;
            depth += (tokens[at] == "{" ? 1 : 0) - (tokens[at] == "}" ? 1 : 0);
        }
        glsl.appendMapped(line, first.place, std::move(columns));
    }
    return glsl;
}

}  // namespace kiln::glsl
