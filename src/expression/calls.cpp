#include "expression/calls.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/diagnostic.h"
#include "core/text.h"
#include "expression/evaluate.h"

namespace kiln {
namespace {

// With the number of arguments.
const std::map<std::string, size_t, std::less<>>& otherFunctions() {
    static const std::map<std::string, size_t, std::less<>> table = {
        {"band", 2}, {"distance", 2}, {"dot", 2}, {"length", 1}, {"normalize", 1}};
    return table;
}

[[noreturn]] void failToCall(std::string_view name, size_t given) {
    std::map<std::string, size_t, std::less<>> arities = otherFunctions();
    for (const Operation& each : allOperations()) {
        if (each.precedence == 0) arities.emplace(each.name, each.arity);
    }
    if (const auto known = arities.find(name); known != arities.end())
        fail("{} takes {} argument{}, not {}", name, known->second, known->second == 1 ? "" : "s", given);
    std::vector<std::string> names = {"keys"};
    for (const auto& [each, arity] : arities) names.push_back(each);
    if (isGlslType(name) || name.starts_with("float")) fail("there is no function '{}'; a vector is [1, 2, 3]", name);
    fail("there is no function '{}'{}", name, name == "lerp" ? "; use mix" : suggestion(name, names));
}

Expression bandExpression(const std::vector<Expression>& edges) {
    const FrequencyBand band = {constantNumber(edges[0], "a frequency"), constantNumber(edges[1], "a frequency")};
    if (band.low < 0 || band.low >= band.high || band.low >= wholeBand.high)
        fail("band(LOW, HIGH) takes two rising frequencies, from 0 to {} Hz", wholeBand.high);
    return Source{Signal::Level, "", band};
}

Expression geometryExpression(std::string_view name, std::vector<Expression> vectors) {
    if (vectors.front().width != vectors.back().width)
        fail("{} needs vectors of one length, and these have {} and {} components", name, vectors.front().width,
             vectors.back().width);
    Expression made;
    made.kind = Expression::Kind::Geometry;
    made.name = name;
    made.width = name == "normalize" ? vectors[0].width : 1;
    made.operands = std::move(vectors);
    return made;
}

}  // namespace

Expression withMatchingWidths(Expression node) {
    for (const Expression& operand : node.operands) {
        if (operand.width > node.width && !hasLooseWidth(operand))
            fail("a vector of {} components does not go with one of {}", operand.width, node.width);
    }
    if (node.kind == Expression::Kind::Keys && node.keys.empty()) fail("keys needs at least one TIME: VALUE");
    return node;
}

Expression callExpression(std::string_view name, std::vector<Expression> arguments) {
    if (findOperation(name, arguments.size())) return withMatchingWidths(operate(name, std::move(arguments)));
    const auto other = otherFunctions().find(name);
    if (other == otherFunctions().end() || other->second != arguments.size()) failToCall(name, arguments.size());
    return name == "band" ? bandExpression(arguments) : geometryExpression(name, std::move(arguments));
}

Expression swizzleExpression(Expression vector, std::string_view letters) {
    const auto exists = [&](char letter) { return swizzleLane(letter) >= 0 && swizzleLane(letter) < vector.width; };
    if (letters.empty() || letters.size() > 4 || vector.width == 1 || !std::ranges::all_of(letters, exists)) {
        fail("'.{}' names no part of {}", letters,
             vector.width == 1 ? "a single number" : fmt::format("a vector of {} components", vector.width));
    }
    Expression made;
    made.kind = Expression::Kind::Swizzle;
    made.name = letters;
    made.width = static_cast<int>(letters.size());
    made.operands.push_back(std::move(vector));
    return made;
}

bool isGlslType(std::string_view name) {
    return name == "float" || name == "int" || name == "uint" || name == "bool" || name.find("vec") <= 1 ||
           name.starts_with("mat");
}

Expression constructExpression(std::string_view glslType, std::vector<Expression> arguments) {
    Expression all = arguments.size() == 1 ? std::move(arguments[0]) : listExpression(std::move(arguments));
    const bool isMatrix = glslType.starts_with("mat");
    if (glslType.ends_with("int")) {
        std::vector<Expression> operand;
        operand.push_back(std::move(all));
        return operate("trunc", std::move(operand));
    }
    if (all.width > 1 || (!isMatrix && glslType.find("vec") > 1)) return all;
    // One number fills a vector, or a matrix's diagonal.
    const size_t side = std::clamp(glslType.back() - '0', 2, 4);
    std::vector<Expression> filled(isMatrix ? side * side : side);
    for (size_t i = 0; i < filled.size(); i += isMatrix ? side + 1 : 1) filled[i] = all;
    return listExpression(std::move(filled));
}

double constantNumber(const Expression& expression, std::string_view what) {
    const double number = expression.width == 1 && isConstant(expression) ? evaluateConstant(expression)[0] : NAN;
    if (!std::isfinite(number)) fail("{} must be a fixed number", what);
    return number;
}

Easing bezierEasing(const std::vector<Expression>& handles) {
    Easing easing{Easing::Kind::Bezier};
    if (handles.size() != easing.handles.size()) fail("bezier takes 4 numbers, not {}", handles.size());
    for (size_t i = 0; i < handles.size(); ++i) {
        const double number = easing.handles.at(i) = constantNumber(handles[i], "each argument of bezier");
        if (i % 2 == 0 && (number < 0 || number > 1)) fail("the first and third numbers of bezier must be from 0 to 1");
    }
    return easing;
}

}  // namespace kiln
