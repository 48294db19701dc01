#include "program/formula.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"

namespace kiln {
namespace {

using MaybeNumbers = std::optional<Numbers>;
using Operation = double (*)(double, double);

// A scalar goes with each component of a vector.
MaybeNumbers combine(const MaybeNumbers& a, const MaybeNumbers& b, Operation operation) {
    if (!a || !b || (a->size() != b->size() && a->size() != 1 && b->size() != 1)) return std::nullopt;
    Numbers result(std::max(a->size(), b->size()));
    for (size_t i = 0; i < result.size(); ++i) result[i] = operation((*a)[i % a->size()], (*b)[i % b->size()]);
    return result;
}

MaybeNumbers construct(const std::string& type, const std::vector<Numbers>& arguments) {
    Numbers numbers;
    for (const Numbers& argument : arguments) numbers.insert(numbers.end(), argument.begin(), argument.end());
    const bool isMatrix = type.starts_with("mat");
    if (numbers.size() > 1 || (!isMatrix && type.find("vec") > 1)) return numbers;
    const size_t side = std::clamp(type.back() - '0', 2, 4);
    Numbers filled(isMatrix ? side * side : side);
    for (size_t i = 0; i < filled.size(); i += isMatrix ? side + 1 : 1) filled[i] = numbers[0];
    return filled;
}

MaybeNumbers call(const std::string& name, const std::vector<Numbers>& arguments) {
    static const std::map<std::string, Operation> functions = {
        {"+", [](double a, double b) { return a + b; }},
        {"-", [](double a, double b) { return a - b; }},
        {"*", [](double a, double b) { return a * b; }},
        {"/", [](double a, double b) { return a / b; }},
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

MaybeNumbers valueOf(const Formula& formula, const Variables& variables) {
    if (formula.name.empty()) return Numbers{formula.number};
    if (formula.isVariable()) return variables ? variables(formula.name) : std::nullopt;
    std::vector<Numbers> arguments;
    for (const Formula& operand : formula.operands) {
        MaybeNumbers argument = valueOf(operand, variables);
        if (!argument) return std::nullopt;
        arguments.push_back(std::move(*argument));
    }
    return call(formula.name, arguments);
}

}  // namespace

std::optional<Numbers> evaluate(const Formula& formula, const Variables& variables) {
    const MaybeNumbers value = valueOf(formula, variables);
    const auto isFinite = [](double number) { return std::isfinite(number); };
    return value && std::ranges::all_of(*value, isFinite) ? value : std::nullopt;
}

std::string format(const Formula& formula) {
    if (formula.name.empty()) return fmt::format("{}", formula.number);
    if (formula.isVariable()) return formula.name;
    std::vector<std::string> operands;
    operands.reserve(formula.operands.size());
    for (const Formula& operand : formula.operands) operands.push_back(format(operand));
    if (isIdentifier(formula.name)) return fmt::format("{}({})", formula.name, join(operands, ", "));
    return fmt::format("({})", join(operands, " " + formula.name + " "));
}

}  // namespace kiln
