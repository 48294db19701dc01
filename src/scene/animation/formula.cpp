#include "scene/animation/formula.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"

namespace kiln::scene {
namespace {

// Scenes may spell a colour as #rgb, which other expressions may not.
std::string withLongColors(std::string_view text) {
    std::string spelt;
    for (size_t at = 0; at < text.size(); ++at) {
        spelt += text[at];
        if (text[at] != '#') continue;
        const std::string_view rest = text.substr(at + 1);
        if (std::ranges::find_if_not(rest, isIdentifierCharacter) - rest.begin() != 3) continue;
        for (const char digit : rest.substr(0, 3)) spelt.append(2, digit);
        at += 3;
    }
    return spelt;
}

std::shared_ptr<const Expression> expressionOf(const std::string& text, const ParseRules& rules) {
    return std::make_shared<const Expression>(parseExpression(withLongColors(text), rules));
}

bool isColorful(const Expression& expression) {
    return expression.width == 3 &&
           findNode(expression, [](const Expression& node) { return node.name.starts_with('#'); });
}

void visitNodes(const Nodes& nodes, const std::function<void(const Formula&)>& visit) {
    for (const NodePtr& node : nodes) {
        for (const Formula& formula : node->formulas) visit(formula);
        visitNodes(node->children, visit);
    }
}

}  // namespace

bool isReservedName(std::string_view name) {
    return name == "pi" || name == "tau" || name == "true" || name == "false";
}

ParseRules rulesWith(const std::vector<Variable>& variables) {
    std::map<std::string, int, std::less<>> widths;
    std::vector<std::string> names;
    for (const Variable& variable : variables) {
        widths[variable.name] = static_cast<int>(variable.value.size());
        names.push_back(variable.name);
    }
    const auto lookUp = [widths](std::string_view name) -> std::optional<Expression> {
        const auto known = widths.find(name);
        return known == widths.end() ? std::nullopt : std::optional(nameExpression(known->first, known->second));
    };
    return {lookUp, [names] { return names; }};
}

Formula parseFormula(Formula formula, const ParseRules& rules) {
    formula.expression = expressionOf(formula.text, rules);
    const int width = formula.expression->width;
    if (width != 1 && width != formula.count) fail("that is {} numbers, and not {}", width, formula.count);
    return formula;
}

Variable withFormula(Variable variable, const std::string& text, const ParseRules& rules) {
    const std::shared_ptr<const Expression> expression = expressionOf(text, rules);
    if (expression->width > 4) fail("that is {} numbers, and a variable holds at most 4", expression->width);
    variable.value.resize(expression->width);
    variable.isColor = isColorful(*expression);
    variable.formulas = {{"value", 0, expression->width, text, expression}};
    return variable;
}

void forEachFormula(const Document& document, const std::function<void(const Formula&)>& visit) {
    const auto visitPart = [&](const auto& part) { std::ranges::for_each(part.formulas, visit); };
    visitPart(document);
    visitPart(document.ground);
    if (document.camera) visitPart(*document.camera);
    if (document.environment) visitPart(*document.environment);
    std::ranges::for_each(document.variables, visitPart);
    std::ranges::for_each(document.lights, visitPart);
    visitNodes(document.nodes, visit);
}

bool hasFormulas(const Document& document) {
    bool isFound = false;
    forEachFormula(document, [&](const Formula&) { isFound = true; });
    return isFound;
}

std::vector<Source> sourcesOf(const Document& document) {
    std::vector<Source> sources;
    const auto note = [&](const Expression& node) {
        if (node.kind == Expression::Kind::Source && std::ranges::count(sources, node.source) == 0)
            sources.push_back(node.source);
        return false;
    };
    forEachFormula(document, [&](const Formula& formula) {
        if (formula.key != "value") findNode(*formula.expression, note);
    });
    return sources;
}

bool isAnimated(const Document& document) {
    bool readsSource = false;
    forEachFormula(document, [&](const Formula& formula) {
        const auto isSource = [](const Expression& node) { return node.kind == Expression::Kind::Source; };
        readsSource = readsSource || findNode(*formula.expression, isSource);
    });
    return readsSource;
}

std::vector<double> keyTimesOf(const Document& document) {
    std::set<double> times;
    forEachFormula(document, [&](const Formula& formula) {
        findNode(*formula.expression, [&](const Expression& node) {
            if (node.kind != Expression::Kind::Keys || node.operands[0] != Source{Signal::Time}) return false;
            for (const KeyTiming& key : node.keys) times.insert(key.time);
            return false;
        });
    });
    return {times.begin(), times.end()};
}

}  // namespace kiln::scene
