#include "dialect/glsl/tokens.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/unicode.h"

namespace kiln::glsl {
namespace {

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

bool isNumber(std::string_view text) {
    return isDigit(text[0]) || (text.size() > 1 && text[0] == '.' && isDigit(text[1]));
}

size_t wordLength(std::string_view text) {
    const bool isDecimal = isNumber(text) && !text.starts_with("0x") && !text.starts_with("0X");
    size_t length = 1;
    for (; length < text.size(); ++length) {
        const char next = text[length];
        const bool isExponentSign =
            (next == '+' || next == '-') && (text[length - 1] == 'e' || text[length - 1] == 'E');
        const bool continues = isIdentifierCharacter(next) || (isDecimal && (next == '.' || isExponentSign));
        if (!continues) break;
    }
    return length;
}

size_t tokenLength(std::string_view text) {
    if (isIdentifierCharacter(text[0]) || isNumber(text)) return wordLength(text);
    constexpr std::array operators = {"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                                      "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (const std::string_view candidate : operators) {
        if (text.starts_with(candidate)) return candidate.size();
    }
    return 1;
}

// Of blanks or a comment. 0 at a token.
size_t gapLength(std::string_view text) {
    if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
    return trim(text.substr(0, 1)).empty() ? 1 : wideBlankLength(text);
}

bool isOneOf(const Token& token, std::initializer_list<std::string_view> texts) {
    return std::ranges::count(texts, token.text) > 0;
}

bool endsOperand(const Token& token) {
    return (isIdentifier(token.text) && !isOneOf(token, {"return", "if", "for", "while", "else", "switch"})) ||
           isNumber(token.text) || isOneOf(token, {")", "]"});
}

bool wantsSpaceBefore(std::span<const Token> tokens, size_t at) {
    const Token& previous = tokens[at - 1];
    const Token& token = tokens[at];
    if (isNumber(previous.text) && token == ".") return true;
    if (isOneOf(previous, {"(", "[", ".", "!", "~"}) || isOneOf(token, {")", "]", ",", ";", "."})) return false;
    if (isOneOf(token, {"(", "[", "++", "--"})) return !endsOperand(previous);
    const bool followsSign = isOneOf(previous, {"-", "+", "++", "--"}) && (at < 2 || !endsOperand(tokens[at - 2]));
    return !followsSign || !endsOperand(token);
}

}  // namespace

Tokens tokenize(std::string_view text) {
    Tokens tokens;
    for (int line = 1; !text.empty();) {
        const size_t gap = gapLength(text);
        const std::string_view piece = text.substr(0, gap > 0 ? gap : tokenLength(text));
        if (gap == 0) tokens.push_back({std::string(piece), line});
        line += static_cast<int>(std::ranges::count(piece, '\n'));
        text.remove_prefix(piece.size());
    }
    return tokens;
}

size_t findOutsideBrackets(std::span<const Token> tokens, size_t begin, std::initializer_list<std::string_view> ends) {
    int depth = 0;
    for (size_t at = begin; at < tokens.size(); ++at) {
        if (depth <= 0 && isOneOf(tokens[at], ends)) return at;
        if (isOneOf(tokens[at], {"(", "[", "{"})) ++depth;
        if (isOneOf(tokens[at], {")", "]", "}"})) --depth;
    }
    return tokens.size();
}

const Token* findUnclosed(std::span<const Token> tokens) {
    std::vector<const Token*> open;
    for (const Token& token : tokens) {
        if (isOneOf(token, {"(", "[", "{"})) open.push_back(&token);
        if (!isOneOf(token, {")", "]", "}"})) continue;
        // One too many is left to the compiler, which finds it in its place.
        if (open.empty() || (*open.back() == "{" && token != "}")) return nullptr;
        if (*open.back() != "{" && token != (*open.back() == "(" ? ")" : "]")) break;
        open.pop_back();
    }
    return open.empty() ? nullptr : open.back();
}

GlslText print(std::span<const Token> tokens, const GlslText& origins) {
    constexpr int deepestIndent = 16;
    GlslText glsl;
    int depth = 0;
    for (size_t at = 0; at < tokens.size();) {
        const size_t first = at;
        std::string line(static_cast<size_t>(std::clamp(depth - (tokens[at] == "}" ? 1 : 0), 0, deepestIndent)) * 4,
                         ' ');
        for (; at < tokens.size() && tokens[at].line == tokens[first].line; ++at) {
            line.append(at > first && wantsSpaceBefore(tokens, at) ? " " : "").append(tokens[at].text);
            depth += (tokens[at] == "{" ? 1 : 0) - (tokens[at] == "}" ? 1 : 0);
        }
        glsl.appendInPlaceOf(line, origins, tokens[first].line);
    }
    return glsl;
}

}  // namespace kiln::glsl
