#include "glsl/condition.h"

#include <charconv>

#include "glsl/lexer.h"
#include "glsl/words.h"

namespace kiln::glsl {
namespace {

Tokens expandCondition(std::span<const Token> line, MacroTable& macros) {
    Tokens tokens;
    MacroExpander expander(macros, line);
    while (std::optional<Token> token = expander.next()) {
        if (tokens.size() == maxTokens) failAsTooMuchText(*token);
        if (*token != "defined") {
            tokens.push_back(std::move(*token));
            continue;
        }
        std::optional<Token> name = expander.nextUnexpanded();
        const bool isBracketed = name && *name == "(";
        if (isBracketed) name = expander.nextUnexpanded();
        if (!name || !name->isName() || (isBracketed && expander.nextUnexpanded().value_or(Token()) != ")"))
            failAt(token->locate(), "expected defined(NAME)");
        tokens.push_back(lexAt(macros.find(name->text) ? "1" : "0", *token).front());
    }
    return tokens;
}

// Integers have 32 bits, and wrap.
class ConditionEvaluator {
public:
    ConditionEvaluator(const Token& directive, Tokens tokens) : tokens_(std::move(tokens)) {
        tokens_.push_back({.place = (tokens_.empty() ? directive : tokens_.back()).place});
    }

    bool evaluate() {
        const int64_t value = binary(1, true);
        if (tokens_[at_].kind != Token::Kind::End) failExpecting("an operator");
        return value != 0;
    }

private:
    static constexpr int maxDepth = 256;

    [[noreturn]] void failExpecting(std::string_view what) const {
        const Token& token = tokens_[at_];
        failAt(token.locate(), "expected {} {} this condition", what,
               token.kind == Token::Kind::End ? "at the end of" : fmt::format("before '{}' in", token.text));
    }

    // Where the value is not `needed`, as after a false &&, it may divide by zero.
    int64_t binary(int lowest, bool isNeeded) {
        int64_t left = operand(isNeeded);
        while (precedenceOf(tokens_[at_].text) >= lowest) {
            const Token& sign = tokens_[at_++];
            const bool isSettled = (sign == "&&" && left == 0) || (sign == "||" && left != 0);
            const int64_t right = binary(precedenceOf(sign.text) + 1, isNeeded && !isSettled);
            if (isNeeded && right == 0 && (sign == "/" || sign == "%"))
                failAt(sign.locate(), "this condition divides by zero");
            left = static_cast<int32_t>(apply(sign.text, left, right));
        }
        return left;
    }

    static int64_t apply(std::string_view sign, int64_t a, int64_t b) {
        if (sign == "+") return a + b;
        if (sign == "-") return a - b;
        if (sign == "*") return a * b;
        if (sign == "/") return b == 0 ? 0 : a / b;
        if (sign == "%") return b == 0 ? 0 : a % b;
        if (sign == "<<") return a << (b & 31);
        if (sign == ">>") return a >> (b & 31);
        if (sign == "&") return a & b;
        if (sign == "|") return a | b;
        if (sign == "^") return a ^ b;
        if (sign == "&&") return a != 0 && b != 0;
        if (sign == "||") return a != 0 || b != 0;
        if (sign == "^^") return (a != 0) != (b != 0);
        if (sign == "!=") return a != b;
        return (a < b && sign.starts_with('<')) || (a > b && sign.starts_with('>')) || (a == b && sign.ends_with('='));
    }

    int64_t operand(bool isNeeded) {
        const Token& token = tokens_[at_];
        const bool isPrefix = token == "(" || token == "-" || token == "+" || token == "!" || token == "~";
        if (!isPrefix && !token.isName() && token.kind != Token::Kind::Number) failExpecting("a whole number");
        ++at_;
        if (!isPrefix) return token.isName() ? 0 : integerOf(token);

        if (++depth_ > maxDepth) failAt(token.locate(), "this condition nests more than {} deep", maxDepth);
        const int64_t value = token == "(" ? binary(1, isNeeded) : operand(isNeeded);
        --depth_;
        if (token == "(" && tokens_[at_] != ")") failExpecting("')'");
        if (token == "(") ++at_;
        return static_cast<int32_t>(token == "-" ? -value : token == "~" ? ~value : token == "!" ? value == 0 : value);
    }

    static int64_t integerOf(const Token& token) {
        std::string_view digits = token.text;
        if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
        const int base = digits.starts_with("0x") || digits.starts_with("0X") ? 16 : digits.starts_with('0') ? 8 : 10;
        if (base == 16) digits.remove_prefix(2);
        uint32_t value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
        if (error != std::errc() || end != digits.end())
            failAt(token.locate(), "#if takes only whole numbers of 32 bits, and {} is not one", token.text);
        return static_cast<int32_t>(value);
    }

    Tokens tokens_;
    size_t at_ = 0;
    int depth_ = 0;
};

}  // namespace

bool evaluateCondition(const Token& directive, std::span<const Token> line, MacroTable& macros) {
    return ConditionEvaluator(directive, expandCondition(line, macros)).evaluate();
}

}  // namespace kiln::glsl
