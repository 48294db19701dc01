#include "expression/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace kiln {
namespace {

int sharedWidth(const std::vector<Expression>& operands) {
    int width = 1;
    for (const Expression& operand : operands) {
        if (operand.width > 1) width = width == 1 ? operand.width : std::min(width, operand.width);
    }
    return width;
}

std::string formatAll(const std::vector<Expression>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Expression& item : items) texts.push_back(format(item));
    return join(texts, ", ");
}

// In brackets, if it binds less tightly than `precedence`.
std::string formatOperand(const Expression& operand, int precedence) {
    int own = operand.operation ? operand.operation->precedence : 0;
    if (operand.kind == Expression::Kind::Number && std::signbit(operand.number)) own = unaryPrecedence;
    return own > 0 && own < precedence ? "(" + format(operand) + ")" : format(operand);
}

std::string formatOperation(const Operation& operation, const std::vector<Expression>& operands) {
    const int own = operation.precedence;
    if (own == 0) return fmt::format("{}({})", operation.name, formatAll(operands));
    if (operands.size() == 1) return fmt::format("{}{}", operation.name, formatOperand(operands[0], own));
    if (operands.size() == 3)
        return fmt::format("{} ? {} : {}", formatOperand(operands[0], own + 1), format(operands[1]),
                           format(operands[2]));
    // Products are written close, as in @time*2 + 1.
    return fmt::format("{1}{0}{2}{0}{3}", own > sumPrecedence ? "" : " ", formatOperand(operands[0], own),
                       operation.name, formatOperand(operands[1], own + 1));
}

std::string formatKeys(const Expression& expression) {
    std::vector<std::string> items;
    if (expression.operands[0] != Source{Signal::Time}) items.push_back(format(expression.operands[0]));
    for (size_t i = 0; i < expression.keys.size(); ++i) {
        const auto& [time, easing] = expression.keys[i];
        items.push_back(fmt::format("{}: {}{}", time, format(expression.operands[i + 1]),
                                    easing == Easing() ? "" : " " + format(easing)));
    }
    return fmt::format("keys({})", join(items, ", "));
}

}  // namespace

Expression nameExpression(std::string name, int width) {
    Expression made;
    made.kind = Expression::Kind::Name;
    made.name = std::move(name);
    made.width = width;
    return made;
}

Expression operate(std::string_view operation, std::vector<Expression> operands) {
    Expression made;
    made.kind = Expression::Kind::Operation;
    made.operation = findOperation(operation, operands.size());
    made.width = sharedWidth(operands);
    made.operands = std::move(operands);
    return made;
}

Expression listExpression(std::vector<Expression> items) {
    Expression made;
    made.kind = Expression::Kind::List;
    made.width = 0;
    for (const Expression& item : items) made.width += item.width;
    made.operands = std::move(items);
    return made;
}

Expression constantExpression(const Numbers& numbers) {
    return numbers.size() == 1 ? Expression(numbers[0]) : listExpression({numbers.begin(), numbers.end()});
}

Expression keysExpression(std::vector<Key> keys, Expression clock) {
    Expression made;
    made.kind = Expression::Kind::Keys;
    made.operands.push_back(std::move(clock));
    for (Key& key : keys) {
        made.keys.push_back({key.time, key.easing});
        made.operands.push_back(std::move(key.value));
    }
    made.width = sharedWidth(made.operands);
    return made;
}

std::vector<Key> keysOf(const Expression& keys) {
    std::vector<Key> list;
    list.reserve(keys.keys.size());
    for (size_t i = 0; i < keys.keys.size(); ++i)
        list.push_back({keys.keys[i].time, keys.operands[i + 1], keys.keys[i].easing});
    return list;
}

const Expression* findNode(const Expression& expression, const std::function<bool(const Expression&)>& test) {
    if (test(expression)) return &expression;
    for (const Expression& operand : expression.operands) {
        if (const Expression* found = findNode(operand, test)) return found;
    }
    return nullptr;
}

void forEachNode(Expression& expression, const std::function<void(Expression&)>& visit) {
    for (Expression& operand : expression.operands) forEachNode(operand, visit);
    visit(expression);
}

bool reads(const Expression& expression, Signal signal) {
    return findNode(expression, [&](const Expression& node) {
        return node.kind == Expression::Kind::Source && node.source.signal == signal;
    });
}

bool reads(const Expression& expression, std::string_view name) {
    return findNode(expression,
                    [&](const Expression& node) { return node.kind == Expression::Kind::Name && node.name == name; });
}

bool isConstant(const Expression& expression) {
    return !findNode(expression, [](const Expression& node) {
        return node.kind == Expression::Kind::Name || node.kind == Expression::Kind::Source;
    });
}

bool hasLooseWidth(const Expression& expression) {
    if (expression.kind != Expression::Kind::Operation) return expression.kind == Expression::Kind::Source;
    return std::ranges::all_of(expression.operands,
                               [](const Expression& each) { return each.width == 1 || hasLooseWidth(each); });
}

int swizzleLane(char letter) {
    const size_t at = std::string_view("xyzwrgba").find(letter);
    return at == std::string_view::npos ? -1 : static_cast<int>(at % 4);
}

std::string format(const Expression& expression) {
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
        case Expression::Kind::Number: return fmt::format("{}", expression.number);
        case Expression::Kind::Name: return expression.name;
        case Expression::Kind::Source: return format(expression.source);
        case Expression::Kind::Operation: return formatOperation(*expression.operation, operands);
        case Expression::Kind::List: return expression.name.empty() ? "[" + formatAll(operands) + "]" : expression.name;
        case Expression::Kind::Swizzle: return formatOperand(operands[0], unaryPrecedence + 1) + "." + expression.name;
        case Expression::Kind::Geometry: return fmt::format("{}({})", expression.name, formatAll(operands));
        case Expression::Kind::Keys: break;
    }
    return formatKeys(expression);
}

}  // namespace kiln
