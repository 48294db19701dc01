#include "glsl/lexer.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/unicode.h"

namespace kiln::glsl {
namespace {

bool isDecimalDigit(char character) {
    return character >= '0' && character <= '9';
}

bool isBeyondAscii(char character) {
    return static_cast<unsigned char>(character) >= 0x80;
}

size_t numberLength(std::string_view text) {
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    size_t length = 1;
    for (; length < text.size(); ++length) {
        const char next = text[length];
        const bool isExponentSign =
            (next == '+' || next == '-') && (text[length - 1] == 'e' || text[length - 1] == 'E');
        if (!isIdentifierCharacter(next) && (isHex || (next != '.' && !isExponentSign))) break;
    }
    return length;
}

size_t punctuationLength(std::string_view text) {
    constexpr std::array<std::string_view, 22> operators = {
        "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
        "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    for (const std::string_view candidate : operators) {
        if (text.starts_with(candidate)) return candidate.size();
    }
    return std::string_view("+-*/%<>=!&|^~?:;,.()[]{}#").find(text[0]) == std::string_view::npos ? 0 : 1;
}

std::pair<Token::Kind, size_t> measureToken(std::string_view text, bool isInDirective) {
    using enum Token::Kind;
    const auto lengthOfRun = [&](auto isPart) -> size_t {
        return std::find_if_not(text.begin() + 1, text.end(), isPart) - text.begin();
    };
    if (isDecimalDigit(text[0]) || (text.size() > 1 && text[0] == '.' && isDecimalDigit(text[1])))
        return {Number, numberLength(text)};
    if (isBeyondAscii(text[0])) return {Other, lengthOfRun(isBeyondAscii)};
    if (isIdentifierCharacter(text[0])) return {Name, lengthOfRun(isIdentifierCharacter)};
    if (text.starts_with("//")) return {Comment, std::min(text.find('\n'), text.size())};
    if (text.starts_with("/*")) {
        const size_t end = text.find("*/", 2);
        return end == std::string_view::npos ? std::pair{Other, text.size()} : std::pair{Comment, end + 2};
    }
    if (isInDirective && text[0] == '"') {
        const size_t end = text.find_first_of("\"\n", 1);
        if (end != std::string_view::npos && text[end] == '"') return {String, end + 1};
    }
    const size_t length = punctuationLength(text);
    return length > 0 ? std::pair{Punctuation, length} : std::pair{Other, size_t{1}};
}

// A text without its line continuations, which still knows the line and column that each byte had.
class SplicedText {
public:
    explicit SplicedText(std::string_view original) {
        text_.reserve(original.size());
        for (const std::string_view line : split(original, '\n')) {
            lineStarts_.push_back(text_.size());
            if (line.ends_with('\\')) {
                text_.append(line.substr(0, line.size() - 1));
            } else {
                text_.append(line).push_back('\n');
            }
        }
    }

    std::string_view text() const { return text_; }

    std::pair<int, int> lineAndColumn(size_t offset) const {
        const auto next = std::ranges::upper_bound(lineStarts_, offset);
        return {static_cast<int>(next - lineStarts_.begin()), static_cast<int>(offset - next[-1]) + 1};
    }

private:
    std::string text_;
    std::vector<size_t> lineStarts_;
};

Tokens lexText(std::string_view original, const std::function<SourcePlace(int line, int column)>& placeAt) {
    const SplicedText spliced(original);
    const std::string_view text = spliced.text();
    Tokens tokens;
    bool startsLine = true;
    bool followsSpace = false;
    bool isInDirective = false;
    for (size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        const bool isSpace = rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\r');
        if (const size_t blank = isSpace ? 1 : wideBlankLength(rest); blank > 0) {
            startsLine = startsLine || rest[0] == '\n';
            isInDirective = isInDirective && !startsLine;
            followsSpace = true;
            at += blank;
            continue;
        }
        const auto [kind, length] = measureToken(rest, isInDirective);
        const auto [line, column] = spliced.lineAndColumn(at);
        const Token& token = tokens.emplace_back(
            Token{std::string(rest.substr(0, length)), placeAt(line, column), line, kind, startsLine, followsSpace});
        if (tokens.size() > maxTokens) failAt(token.locate(), "the file has more than {} tokens", maxTokens);
        at += length;
        followsSpace = kind == Token::Kind::Comment;
        if (followsSpace) continue;
        isInDirective = isInDirective || (startsLine && token == "#");
        startsLine = false;
    }
    return tokens;
}

}  // namespace

Tokens lex(const std::shared_ptr<const SourceFile>& file) {
    return lexText(file->text, [&](int line, int column) { return SourcePlace{file, line, column, true}; });
}

Tokens lex(const GlslText& glsl) {
    return lexText(glsl.text(), [&](int line, int column) { return glsl.placeAt(line, column); });
}

Tokens lexAt(std::string_view text, const Token& anchor) {
    Tokens tokens = lexText(text, [&](int, int) { return anchor.place; });
    for (Token& token : tokens) {
        token.line = anchor.line;
        token.startsLine = false;
    }
    return tokens;
}

std::string spell(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) text.append(token.followsSpace && !text.empty() ? " " : "").append(token.text);
    return text;
}

}  // namespace kiln::glsl
