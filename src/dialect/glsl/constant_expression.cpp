#include "dialect/glsl/constant_expression.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/tokens.h"

namespace kiln::glsl {
namespace {

using Parsed = std::optional<Formula>;

Parsed joined(const char* operation, Formula left, Parsed right) {
    if (!right) return std::nullopt;
    Formula whole{operation};
    whole.operands.push_back(std::move(left));
    whole.operands.push_back(std::move(*right));
    return whole;
}

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_(tokenize(text.substr(0, longest))) {}

    Parsed sum() { return run("+", "-", &Parser::product); }

private:
    // This also bounds the recursion.
    static constexpr size_t longest = 4096;

    bool take(std::string_view text) {
        if (at_ == tokens_.size() || tokens_[at_] != text) return false;
        ++at_;
        return true;
    }

    // Operands with either of two operators between them.
    Parsed run(const char* one, const char* other, Parsed (Parser::*next)()) {
        Parsed value = (this->*next)();
        while (value) {
            const char* operation = take(one) ? one : take(other) ? other : nullptr;
            if (!operation) break;
            value = joined(operation, std::move(*value), (this->*next)());
        }
        return value;
    }

    Parsed product() { return run("*", "/", &Parser::operand); }

    Parsed operand() {
        if (take("-")) return joined("*", numberFormula(-1), operand());
        if (take("+") || take("$")) return operand();
        if (take("(")) {
            const Parsed inner = sum();
            return take(")") ? inner : std::nullopt;
        }
        if (at_ == tokens_.size()) return std::nullopt;
        const std::string& word = tokens_[at_++].text;
        if (word == "true" || word == "false") return numberFormula(word == "true" ? 1 : 0);
        if (!isIdentifier(word)) {
            const std::optional<double> number = parseNumber(word.substr(0, word.find_first_of("fFuU")));
            return number ? Parsed(numberFormula(*number)) : std::nullopt;
        }
        if (take("[")) at_ = std::min(findOutsideBrackets(tokens_, at_, {"]"}) + 1, tokens_.size());
        return take("(") ? argumentsOf(word) : Formula{word};
    }

    Parsed argumentsOf(const std::string& function) {
        Formula call{function};
        do {
            Parsed argument = sum();
            if (!argument) return std::nullopt;
            call.operands.push_back(std::move(*argument));
        } while (take(","));
        return take(")") ? Parsed(std::move(call)) : std::nullopt;
    }

    Tokens tokens_;
    size_t at_ = 0;
};

}  // namespace

std::optional<Formula> parseFormula(std::string_view text) {
    return Parser(text).sum();
}

std::optional<Numbers> evaluate(std::string_view text, const Variables& variables) {
    const Parsed formula = parseFormula(text);
    return formula ? kiln::evaluate(*formula, variables) : std::nullopt;
}

}  // namespace kiln::glsl
