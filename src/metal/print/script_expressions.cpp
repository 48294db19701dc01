#include "metal/print/script_expressions.h"

#include <set>

#include "core/text.h"

namespace kiln::metal {
namespace {

using Texts = std::vector<std::string>;

// A written reference is passed in an array of one, and copied back after the call.
bool isBoxed(const Variable& variable) {
    return variable.storage == Variable::Storage::Reference && variable.isWritten;
}

bool isBigInt(Element element) {
    return bitsOf(element) == 64;
}

std::string listOf(int count, const std::function<std::string(int)>& item) {
    Texts items;
    for (int i = 0; i < count; ++i) items.push_back(item(i));
    return "[" + join(items, ", ") + "]";
}

// Brings a result into the range of its type.
std::string wrapped(const std::string& value, Element element) {
    if (isReal(element)) return "(" + value + ")";
    if (element == Element::Bool) return "(!!(" + value + "))";
    const int bits = bitsOf(element);
    if (bits == 64) return fmt::format("BigInt.as{}N(64, {})", isSigned(element) ? "Int" : "Uint", value);
    if (bits == 32) return fmt::format("(({}) {} 0)", value, isSigned(element) ? "|" : ">>>");
    return fmt::format("(({0}) << {1} {2} {1})", value, 32 - bits, isSigned(element) ? ">>" : ">>>");
}

std::string convertedScalar(const std::string& value, Element from, Element to) {
    if (to == Element::Bool) return fmt::format("({} != 0)", value);
    if (isReal(to)) return from == Element::Bool || isBigInt(from) ? "Number(" + value + ")" : value;
    const std::string whole = isReal(from) && !isSigned(to) ? "metal.max(" + value + ", 0)" : value;
    if (isBigInt(to)) return wrapped(isBigInt(from) ? value : "metal.big(" + whole + ")", to);
    return wrapped(isBigInt(from) ? "Number(BigInt.asIntN(32, " + value + "))" : whole, to);
}

std::string scriptLiteral(const Expression& literal) {
    const Element element = literal.type.element;
    if (element == Element::Bool) return literal.integer != 0 ? "true" : "false";
    if (isBigInt(element)) return wrapped(fmt::format("{}n", literal.integer), element);
    std::string text = isReal(element) ? fmt::format("{}", literal.real) : std::to_string(literal.integer);
    text = replaceAll(replaceAll(text, "inf", "Infinity"), "nan", "NaN");
    return text.starts_with('-') ? "(" + text + ")" : text;
}

std::string scalarOperation(const std::string& name, const Texts& x, Element element, Element right) {
    static const std::set<std::string> tests = {"<", "<=", ">", ">=", "&&", "||"};
    if (name == "==" || name == "!=") return fmt::format("({} {}= {})", x[0], name, x[1]);
    if (isReal(element) || tests.contains(name)) return fmt::format("({} {} {})", x[0], name, x[1]);
    if (name == "<<" || name == ">>") {
        const bool isBig = isBigInt(element);
        const std::string count = fmt::format("{}({} & {})", isBig ? "BigInt" : "",
                                              convertedScalar(x[1], right, Element::Int), bitsOf(element) - 1);
        const bool fillsWithZeros = name == ">>" && !isSigned(element) && !isBig;
        return wrapped(fmt::format("{} {} {}", x[0], fillsWithZeros ? ">>>" : name, count), element);
    }
    if (isBigInt(element) && (name == "/" || name == "%")) {
        return wrapped(fmt::format("{0} {1} ({2} || 1n)", x[0], name, x[1]), element);
    }
    if (name == "*" && !isBigInt(element)) return wrapped(fmt::format("Math.imul({}, {})", x[0], x[1]), element);
    return wrapped(fmt::format("{} {} {}", x[0], name, x[1]), element);
}

// Applies a formula to each lane. An operand that is a scalar goes to every lane.
std::string spread(const Type& result, const std::vector<Type>& types, const Texts& operands,
                   const std::function<std::string(const Texts&)>& scalar) {
    if (result.isScalar()) return scalar(operands);
    return listOf(result.extent(), [&](int lane) {
        std::vector<Type> laneTypes = types;
        Texts lanes = operands;
        for (size_t i = 0; i < types.size(); ++i) {
            if (types[i].isScalar()) continue;
            laneTypes[i] = types[i].indexed();
            lanes[i] += fmt::format("[{}]", lane);
        }
        return spread(result.indexed(), laneTypes, lanes, scalar);
    });
}

void addScalars(const Type& type, const std::string& value, Texts& scalars) {
    if (type.isScalar()) return scalars.push_back(value);
    for (int i = 0; i < type.extent(); ++i) addScalars(type.indexed(), fmt::format("{}[{}]", value, i), scalars);
}

}  // namespace

Texts ScriptExpressions::printAll(const std::vector<Expr>& expressions) {
    Texts texts;
    texts.reserve(expressions.size());
    for (const Expr& expression : expressions) texts.push_back(print(expression));
    return texts;
}

std::string ScriptExpressions::build(const Type& type, const std::function<std::string()>& next) {
    if (type.isScalar()) return convertedScalar(next(), Element::Float, type.element);
    if (!type.structure) return listOf(type.extent(), [&](int) { return build(type.indexed(), next); });
    const std::vector<Field>& fields = type.structure->fields;
    return listOf(static_cast<int>(fields.size()), [&](int i) { return build(fields[i].type, next); });
}

std::string ScriptExpressions::throughHelper(const std::vector<Expr>& arguments, const Formula& body) {
    Texts parameters;
    for (size_t i = 0; i < arguments.size(); ++i) parameters.emplace_back(1, static_cast<char>('a' + i));
    const std::string function = fmt::format("({}) => {}", join(parameters, ", "), body(parameters));
    const auto [known, isNew] = helperNames_.emplace(function, fmt::format("lanes{}", helperNames_.size()));
    if (isNew) helpers_ += fmt::format("const {} = {};\n", known->second, function);
    return fmt::format("{}({})", known->second, join(printAll(arguments), ", "));
}

std::string ScriptExpressions::laneByLane(const Expression& operation, const Formula& scalar) {
    if (operation.type.isScalar()) return scalar(printAll(operation.operands));
    std::vector<Type> types;
    types.reserve(operation.operands.size());
    for (const Expr& operand : operation.operands) types.push_back(operand->type);
    return throughHelper(operation.operands, [&](const Texts& x) { return spread(operation.type, types, x, scalar); });
}

std::string ScriptExpressions::construction(const Expression& whole) {
    const Type& type = whole.type;
    if (whole.operands.empty()) return build(type, [] { return "0"; });
    if (type.isScalar()) return print(whole.operands[0]);
    if (!type.isNumeric()) return "[" + join(printAll(whole.operands), ", ") + "]";
    return throughHelper(whole.operands, [&](const Texts& parts) {
        Texts scalars;
        for (size_t i = 0; i < parts.size(); ++i) addScalars(whole.operands[i]->type, parts[i], scalars);
        const auto column = [&](int x) {
            return listOf(type.rows, [&](int y) {
                if (scalars.size() > 1) return scalars.at(x * type.rows + y);
                return type.isMatrix() && x != y ? "0" : scalars[0];
            });
        };
        return type.isMatrix() ? listOf(type.columns, column) : column(0);
    });
}

std::string ScriptExpressions::binaryOperation(const Expression& operation) {
    const Type& left = operation.operands[0]->type;
    const Type& right = operation.operands[1]->type;
    if (operation.name == "*" && (left.isMatrix() || right.isMatrix()) && !left.isScalar() && !right.isScalar()) {
        const char* product = !left.isMatrix() ? "row_times" : right.isMatrix() ? "product" : "times_column";
        return fmt::format("metal.{}({})", product, join(printAll(operation.operands), ", "));
    }
    return laneByLane(operation,
                      [&](const Texts& x) { return scalarOperation(operation.name, x, left.element, right.element); });
}

std::string ScriptExpressions::intrinsicCall(const Expression& invocation) {
    static const std::set<std::string> ofWholeVectors = {"all",       "any",     "cross",   "determinant",
                                                         "distance",  "dot",     "length",  "faceforward",
                                                         "normalize", "reflect", "refract", "transpose"};
    static const std::set<std::string> takeWidth = {"clz", "ctz", "mulhi", "popcount", "reverse_bits", "rotate"};
    const std::string& name = invocation.name;
    const Type& operand = invocation.operands[0]->type;
    if (ofWholeVectors.contains(name)) {
        Texts arguments = printAll(invocation.operands);
        for (size_t i = 0; i < arguments.size() && operand.isScalar(); ++i) {
            if (name != "refract" || i < 2) arguments[i] = "[" + arguments[i] + "]";
        }
        const bool givesList = name == "normalize" || name == "reflect" || name == "refract" || name == "faceforward";
        return fmt::format("metal.{}({}){}", name, join(arguments, ", "), givesList && operand.isScalar() ? "[0]" : "");
    }
    return laneByLane(invocation, [&](Texts x) {
        if (takeWidth.contains(name)) x.push_back(std::to_string(bitsOf(operand.element)));
        if (name == "extract_bits") x.emplace_back(isSigned(operand.element) ? "true" : "false");
        return wrapped(fmt::format("metal.{}({})", name, join(x, ", ")), invocation.type.element);
    });
}

std::string ScriptExpressions::newTemporary() {
    std::string name = fmt::format("held{}", temporaries_++);
    helpers_ += fmt::format("let {};\n", name);
    return name;
}

// No function calls itself, so each call can keep its boxes in variables of its own.
std::string ScriptExpressions::functionCall(const Expression& invocation) {
    Texts arguments = printAll(invocation.operands);
    Texts copiesBack;
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (!isBoxed(*invocation.function->parameters[i])) continue;
        const std::string box = newTemporary();
        arguments[i] = fmt::format("{} = [{}]", box, arguments[i]);
        copiesBack.push_back(assignment(invocation.operands[i], box + "[0]"));
    }
    std::string invoked = fmt::format("_{}({})", names_.of(invocation.function), join(arguments, ", "));
    if (copiesBack.empty()) return invoked;
    return fmt::format("({0} = {1}, {2}, {0})", newTemporary(), invoked, join(copiesBack, ", "));
}

std::string ScriptExpressions::print(const Expr& expression) {
    using Kind = Expression::Kind;
    const Expression& each = *expression;
    const std::vector<Expr>& operands = each.operands;
    switch (each.kind) {
        case Kind::Literal: return scriptLiteral(each);
        case Kind::Variable: return "_" + names_.of(each.variable) + (isBoxed(*each.variable) ? "[0]" : "");
        case Kind::Member: return fmt::format("{}[{}]", print(operands[0]), each.indices[0]);
        case Kind::Swizzle: {
            const auto lane = [&](const std::string& from, int i) {
                return operands[0]->type.isScalar() ? from : fmt::format("{}[{}]", from, each.indices[i]);
            };
            if (each.type.isScalar()) return lane(print(operands[0]), 0);
            return throughHelper(
                operands, [&](const Texts& x) { return listOf(each.type.rows, [&](int i) { return lane(x[0], i); }); });
        }
        case Kind::Index: return fmt::format("metal.at({}, {})", print(operands[0]), print(operands[1]));
        case Kind::Unary:
            return laneByLane(each, [&](const Texts& x) {
                return wrapped((each.name == "~" && each.type.element == Element::Bool ? "!" : each.name) + x[0],
                               each.type.element);
            });
        case Kind::Binary: return binaryOperation(each);
        case Kind::Choice:
            return fmt::format("({} ? {} : {})", print(operands[0]), print(operands[1]), print(operands[2]));
        case Kind::Construct: return construction(each);
        case Kind::Convert:
            return laneByLane(each, [&](const Texts& x) {
                return convertedScalar(x[0], operands[0]->type.element, each.type.element);
            });
        case Kind::Intrinsic: return intrinsicCall(each);
        case Kind::Memory: fail("a sound cannot read a buffer");
        case Kind::Call: break;
    }
    return functionCall(each);
}

std::string ScriptExpressions::assignment(const Expr& place, const std::string& value) {
    if (!isAccess(place)) return fmt::format("{} = {}", print(place), value);
    const Expr& whole = place->operands[0];
    if (whole->type.isScalar()) return assignment(whole, value);
    if (place->indices.size() > 1) {
        const std::string lanes =
            listOf(static_cast<int>(place->indices.size()), [&](int i) { return std::to_string(place->indices[i]); });
        return assignment(whole, fmt::format("metal.with_lanes({}, {}, {})", print(whole), lanes, value));
    }
    const std::string at = place->indices.empty() ? print(place->operands[1]) : std::to_string(place->indices[0]);
    return assignment(whole, fmt::format("metal.with_item({}, {}, {})", print(whole), at, value));
}

}  // namespace kiln::metal
