#include "dialect/glsl/constant_expression.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"
#include "dialect/glsl/tokens.h"

namespace kiln::glsl {
namespace {

using Value = std::optional<Numbers>;
using Operation = double (*)(double, double);

// A scalar goes with each component of a vector.
Value combine(const Value& a, const Value& b, Operation operation) {
    if (!a || !b || (a->size() != b->size() && a->size() != 1 && b->size() != 1)) return std::nullopt;
    Numbers result(std::max(a->size(), b->size()));
    for (size_t i = 0; i < result.size(); ++i) result[i] = operation((*a)[i % a->size()], (*b)[i % b->size()]);
    return result;
}

Value construct(const std::string& type, const std::vector<Numbers>& arguments) {
    Numbers numbers;
    for (const Numbers& argument : arguments) numbers.insert(numbers.end(), argument.begin(), argument.end());
    const bool isMatrix = type.starts_with("mat");
    if (numbers.size() > 1 || (!isMatrix && type.find("vec") > 1)) return numbers;
    const size_t side = std::clamp(type.back() - '0', 2, 4);
    Numbers filled(isMatrix ? side * side : side);
    for (size_t i = 0; i < filled.size(); i += isMatrix ? side + 1 : 1) filled[i] = numbers[0];
    return filled;
}

Value call(const std::string& name, const std::vector<Numbers>& arguments) {
    static const std::map<std::string, Operation> functions = {
        {"abs", [](double a, double) { return std::abs(a); }},
        {"ceil", [](double a, double) { return std::ceil(a); }},
        {"floor", [](double a, double) { return std::floor(a); }},
        {"round", [](double a, double) { return std::round(a); }},
        {"sqrt", [](double a, double) { return std::sqrt(a); }},
        {"pow", [](double a, double b) { return std::pow(a, b); }},
        {"min", [](double a, double b) { return std::min(a, b); }},
        {"max", [](double a, double b) { return std::max(a, b); }},
    };
    if (const auto found = functions.find(name); found != functions.end())
        return combine(arguments.front(), arguments.back(), found->second);
    const bool isType = name == "float" || name == "int" || name == "uint" || name == "bool" || name.find("vec") <= 1 ||
                        name.starts_with("mat");
    return isType ? construct(name, arguments) : std::nullopt;
}

class Parser {
public:
    Parser(std::string_view text, const Variables& variables)
        : tokens_(tokenize(text.substr(0, longest))), variables_(variables) {}

    Value sum() {
        Value value = product();
        while (value) {
            if (take("+")) {
                value = combine(value, product(), [](double a, double b) { return a + b; });
            } else if (take("-")) {
                value = combine(value, product(), [](double a, double b) { return a - b; });
            } else {
                break;
            }
        }
        return value;
    }

private:
    // This also bounds the recursion.
    static constexpr size_t longest = 4096;

    bool take(std::string_view text) {
        if (at_ == tokens_.size() || tokens_[at_] != text) return false;
        ++at_;
        return true;
    }

    Value product() {
        Value value = operand();
        while (value) {
            if (take("*")) {
                value = combine(value, operand(), [](double a, double b) { return a * b; });
            } else if (take("/")) {
                value = combine(value, operand(), [](double a, double b) { return a / b; });
            } else {
                break;
            }
        }
        return value;
    }

    Value operand() {
        if (take("-")) return combine(operand(), Numbers{0}, [](double a, double) { return -a; });
        if (take("+") || take("$")) return operand();
        if (take("(")) {
            const Value inner = sum();
            return take(")") ? inner : std::nullopt;
        }
        if (at_ == tokens_.size()) return std::nullopt;
        const std::string& word = tokens_[at_++].text;
        if (word == "true" || word == "false") return Numbers{word == "true" ? 1.0 : 0.0};
        if (!isIdentifier(word)) {
            const std::optional<double> number = parseNumber(word.substr(0, word.find_first_of("fFuU")));
            return number ? Value(Numbers{*number}) : std::nullopt;
        }
        if (take("[")) at_ = std::min(findOutsideBrackets(tokens_, at_, {"]"}) + 1, tokens_.size());
        if (take("(")) return argumentsOf(word);
        return variables_ ? variables_(word) : std::nullopt;
    }

    Value argumentsOf(const std::string& function) {
        std::vector<Numbers> arguments;
        do {
            const Value argument = sum();
            if (!argument) return std::nullopt;
            arguments.push_back(*argument);
        } while (take(","));
        return take(")") ? call(function, arguments) : std::nullopt;
    }

    Tokens tokens_;
    const Variables& variables_;
    size_t at_ = 0;
};

}  // namespace

std::optional<Numbers> evaluate(std::string_view text, const Variables& variables) {
    const Value value = Parser(text, variables).sum();
    return value && std::ranges::all_of(*value, [](double number) { return std::isfinite(number); }) ? value
                                                                                                     : std::nullopt;
}

}  // namespace kiln::glsl
