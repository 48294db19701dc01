#include "expression/parse.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "core/named.h"
#include "core/text.h"
#include "expression/calls.h"
#include "expression/evaluate.h"
#include "expression/scanner.h"

namespace kiln {
namespace {

// The nodes that one component of it may visit. Geometry visits every component of its operands.
double costOf(const Expression& expression) {
    const bool isGeometry = expression.kind == Expression::Kind::Geometry;
    double cost = 1;
    for (const Expression& operand : expression.operands) cost += costOf(operand) * (isGeometry ? operand.width : 1);
    return cost;
}

class ExpressionParser {
public:
    ExpressionParser(std::string_view text, const ParseRules& rules, const Location& start)
        : in_(text, start), rules_(rules) {}

    Expression whole() {
        const std::string_view first = in_.peek();
        if (rules_.isGlsl) return expression();
        std::vector<Expression> items = commaSeparated();
        if (!in_.peek().empty()) in_.failExpecting("an operator");
        Expression made = items.size() == 1 ? std::move(items[0]) : list(first, std::move(items));
        if (costOf(made) > 2.0 * maxExpressionBytes) in_.failAt(first, "the expression is too complex to evaluate");
        return made;
    }

private:
    Expression expression() { return binary(rules_.isGlsl ? sumPrecedence : choicePrecedence); }

    void descend() {
        if (++depth_ > maxExpressionDepth)
            in_.failAt(in_.peek(), "the expression is more than {} operations deep", maxExpressionDepth);
    }

    Expression binary(int lowest) {
        const int outer = depth_;
        Expression left = unary();
        for (;;) {
            const std::string_view symbol = in_.peek();
            const Operation* found = findOperation(symbol, symbol == "?" ? 3 : 2);
            if (!found || found->precedence < lowest || (rules_.isGlsl && symbol == "%")) break;
            descend();
            in_.take();
            std::vector<Expression> operands;
            operands.push_back(std::move(left));
            if (symbol == "?") {
                operands.push_back(expression());
                expect(":");
            }
            operands.push_back(binary(found->precedence + (symbol == "?" ? 0 : 1)));
            if (symbol == "/" && operands[1] == 0.0) in_.failAt(symbol, "this divides by zero");
            left = checked(symbol, [&] { return callExpression(symbol, std::move(operands)); });
        }
        depth_ = outer;
        return left;
    }

    Expression unary() {
        descend();
        if (in_.take("+") || (rules_.isGlsl && in_.take("$"))) return unary();
        if (in_.peek() != "-" && in_.peek() != "!") return swizzled(primary());
        const std::string_view symbol = in_.take();
        std::vector<Expression> operand;
        operand.push_back(unary());
        if (symbol == "-" && operand[0].kind == Expression::Kind::Number) return -operand[0].number;
        return operate(symbol, std::move(operand));
    }

    Expression swizzled(Expression vector) {
        while (!rules_.isGlsl && in_.take(".")) {
            descend();
            const std::string_view letters = in_.take();
            vector = checked(letters, [&] { return swizzleExpression(std::move(vector), letters); });
        }
        return vector;
    }

    Expression primary() {
        const std::string_view token = in_.peek();
        if (in_.take("(")) {
            Expression inner = expression();
            expect(")");
            return inner;
        }
        if (isIdentifier(token)) return word();
        if (token.starts_with('.') ? token.size() > 1 : !token.empty() && isIdentifierCharacter(token[0]))
            return number();
        if (rules_.isGlsl) in_.failExpecting("a value");
        if (token.starts_with('@')) return source();
        if (token.starts_with('#')) return color();
        if (!in_.take("[")) in_.failExpecting("a value");
        std::vector<Expression> items = commaSeparated();
        expect("]");
        return list(token, std::move(items));
    }

    Expression number() {
        const std::string_view token = in_.peek();
        // A later stage's parameter, such as 2.gain.
        if (std::optional<Expression> named = rules_.lookUp ? dottedName() : std::nullopt) return *named;
        const auto value = parseNumber(rules_.isGlsl ? token.substr(0, token.find_first_of("fFuU")) : token);
        if (!value) in_.failAt(token, "'{}' is not a number", token);
        in_.take();
        return *value;
    }

    Expression source() {
        const std::string_view token = in_.take();
        if (const std::optional<Source> known = sourceNamed(token)) return *known;
        in_.failAt(token, "there is no source '{}'{}", token, suggestion(token, sourceNames()));
    }

    Expression color() {
        const std::string_view token = in_.take();
        const std::optional<Numbers> channels = parseColor(token, rules_);
        if (!channels) in_.failAt(token, "'{}' is not a colour; write #rrggbb or #rrggbbaa", token);
        Expression made = constantExpression(*channels);
        made.name = token;
        return made;
    }

    // Names may hold dots, so the longest that is known is taken, and the rest is a swizzle.
    std::optional<Expression> dottedName() {
        ExpressionScanner ahead = in_;
        const char* start = ahead.peek().begin();
        std::vector<const char*> ends = {ahead.take().end()};
        while (ends.size() < 8 && ahead.take(".") && isIdentifier(ahead.peek())) ends.push_back(ahead.take().end());
        for (auto end = ends.rbegin(); end != ends.rend(); ++end) {
            const std::string_view name(start, *end);
            if (std::optional<Expression> named = parseNumber(name) ? std::nullopt : rules_.lookUp(name)) {
                in_.moveTo(*end);
                return named;
            }
        }
        return std::nullopt;
    }

    Expression word() {
        ExpressionScanner ahead = in_;
        const std::string_view name = ahead.take();
        // The length of an array's constructor.
        if (rules_.isGlsl && ahead.take("[")) {
            while (!ahead.peek().empty() && ahead.take() != "]") continue;
        }
        if (ahead.take("(")) {
            in_ = ahead;
            return call(name);
        }
        if (std::optional<Expression> named = rules_.lookUp ? dottedName() : std::nullopt) return *named;
        in_.take();
        if (name == "true" || name == "false") return name == "true" ? 1.0 : 0.0;
        if (!rules_.isGlsl && (name == "pi" || name == "tau")) return std::numbers::pi * (name == "pi" ? 1 : 2);
        std::vector<std::string> known = rules_.names ? rules_.names() : std::vector<std::string>();
        const std::string asSource = "@" + std::string(name);
        const auto nearest = sourceNamed(asSource) ? asSource : nearestName(name, known);
        const auto hint = nearest ? nearest : nearestName(asSource, sourceNames());
        in_.failAt(name, "nothing is named '{}'{}", name, hint ? "; did you mean '" + *hint + "'?" : "");
    }

    Expression call(std::string_view name) {
        if (name == "keys" && !rules_.isGlsl) return keys();
        std::vector<Expression> arguments = commaSeparated();
        expect(")");
        return checked(name, [&] {
            return rules_.isGlsl && isGlslType(name) ? constructExpression(name, std::move(arguments))
                                                     : callExpression(name, std::move(arguments));
        });
    }

    Expression keys() {
        const std::string_view first = in_.peek();
        std::optional<Expression> clock;
        std::vector<Key> list;
        do {
            const std::string_view start = in_.peek();
            Expression time = expression();
            if (start.data() == first.data() && in_.peek() == "," && !isConstant(time) && time.width == 1) {
                clock = std::move(time);
                continue;
            }
            if (!in_.take(":")) in_.failExpecting("':', as in keys(0: 1, 2: 5 ease)");
            Key key{checked(start, [&] { return constantNumber(time, "the time of a key"); }), expression(), easing()};
            if (!list.empty() && key.time <= list.back().time)
                in_.failAt(start, "keys must be in order of time, and {} does not come after {}", key.time,
                           list.back().time);
            list.push_back(std::move(key));
        } while (in_.take(","));
        expect(")");
        return checked(first,
                       [&] { return withMatchingWidths(keysExpression(std::move(list), clock.value_or(Source{}))); });
    }

    Easing easing() {
        if (!isIdentifier(in_.peek())) return {};
        const std::string_view name = in_.take();
        const auto known = std::ranges::find(easingNames(), name);
        if (known == easingNames().end())
            in_.failAt(name, "'{}' is not an easing{}", name, suggestion(name, easingNames()));
        const auto kind = static_cast<Easing::Kind>(known - easingNames().begin());
        if (kind != Easing::Kind::Bezier) return {kind};
        expect("(");
        const std::vector<Expression> handles = commaSeparated();
        expect(")");
        return checked(name, [&] { return bezierEasing(handles); });
    }

    std::vector<Expression> commaSeparated() {
        std::vector<Expression> items;
        do {
            items.push_back(expression());
        } while (in_.take(","));
        return items;
    }

    Expression list(std::string_view at, std::vector<Expression> items) const {
        Expression made = listExpression(std::move(items));
        if (made.width > maxExpressionWidth) in_.failAt(at, "a list may have at most {} numbers", maxExpressionWidth);
        return made;
    }

    void expect(std::string_view token) {
        if (!in_.take(token)) in_.failExpecting(fmt::format("'{}'", token));
    }

    // Puts the caret of an error at the token.
    template <typename Make>
    auto checked(std::string_view token, const Make& make) const -> decltype(make()) {
        try {
            return make();
        } catch (const Error& error) {
            in_.failAt(token, "{}", error.diagnostics().front().message);
        }
    }

    ExpressionScanner in_;
    const ParseRules& rules_;
    int depth_ = 0;
};

}  // namespace

Expression parseExpression(std::string_view text, const ParseRules& rules, const Location& start) {
    if (text.size() > maxExpressionBytes)
        failAt({start.file, start.line}, "an expression may be at most {} MB long", maxExpressionBytes >> 20);
    return ExpressionParser(text, rules, start).whole();
}

std::optional<Numbers> parseColor(std::string_view text, const ParseRules& rules) {
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
    Numbers channels;
    for (size_t at = 1; at < text.size(); at += 2) {
        unsigned channel = 0;
        const char* end = text.begin() + at + 2;
        if (std::from_chars(text.begin() + at, end, channel, 16).ptr != end) return std::nullopt;
        channels.push_back(channel / 255.0);
    }
    if (channels.size() == 3 && rules.colorsHaveAlpha) channels.push_back(1);
    for (size_t i = 0; i < 3 && channels.size() == 4 && rules.premultipliesColors; ++i) channels[i] *= channels[3];
    return channels;
}

std::optional<Numbers> parseGlslConstant(std::string_view text) {
    try {
        Numbers numbers = evaluateConstant(parseExpression(text, {.isGlsl = true}));
        if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return numbers;
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

}  // namespace kiln
