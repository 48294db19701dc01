#include "metal/print/expression_printer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "core/text.h"

namespace kiln::metal {
namespace {

constexpr int choicePrecedence = 1;
constexpr int bitAndPrecedence = 6;
constexpr int unaryPrecedence = 12;
constexpr int accessPrecedence = 13;

struct Operator {
    int precedence;
    // GLSL's function for comparing vectors.
    const char* onVectors = nullptr;
};

const Operator& operatorNamed(const std::string& name) {
    static const std::map<std::string, Operator> operators = {{"||", {2}},
                                                              {"&&", {3}},
                                                              {"|", {4}},
                                                              {"^", {5}},
                                                              {"&", {bitAndPrecedence}},
                                                              {"==", {7, "equal"}},
                                                              {"!=", {7, "notEqual"}},
                                                              {"<", {8, "lessThan"}},
                                                              {"<=", {8, "lessThanEqual"}},
                                                              {">", {8, "greaterThan"}},
                                                              {">=", {8, "greaterThanEqual"}},
                                                              {"<<", {9}},
                                                              {">>", {9}},
                                                              {"+", {10}},
                                                              {"-", {10}},
                                                              {"*", {11}},
                                                              {"/", {11}},
                                                              {"%", {11}}};
    return operators.at(name);
}

bool isSplat(const Expr& value) {
    return value->kind == Expression::Kind::Construct && value->type.isVector() && value->operands.size() == 1 &&
           value->operands[0]->type.isScalar();
}

bool isArithmetic(const std::string& name) {
    return name == "+" || name == "-" || name == "*" || name == "/";
}

// Scalar arithmetic on literals, in single precision.
std::optional<float> fold(const Expr& value) {
    if (!value->isConstant || !value->type.isScalar() || !isReal(value->type.element)) return std::nullopt;
    if (isLiteral(value)) return static_cast<float>(value->real);
    if (value->kind != Expression::Kind::Binary) return std::nullopt;
    const std::optional<float> left = fold(value->operands[0]);
    const std::optional<float> right = left ? fold(value->operands[1]) : std::nullopt;
    if (!right) return std::nullopt;
    switch (value->name[0]) {
        case '+': return *left + *right;
        case '-': return *left - *right;
        case '*': return *left * *right;
        default: return *left / *right;
    }
}

Expr atRunTime(const Expr& value) {
    return intrinsic("at_run_time", value->type, {value});
}

// Metal uses only the low bits of a count, where SPIR-V leaves a large one undefined.
Expr shiftCount(const Expr& count, Element shifted) {
    const int mask = bitsOf(shifted) - 1;
    const Expr lane = isSplat(count) ? count->operands[0] : count;
    if (isLiteral(lane)) return integerLiteral(lane->integer & mask);
    return binary("&", convert(lane, lane->type.with(Element::Int)), integerLiteral(mask));
}

}  // namespace

std::string ExpressionPrinter::preamble() const {
    const char* extension = usesLongs_ ? "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n" : "";
    return fmt::format("{}\n{}{}", extension, helpers_.text(), structures_);
}

std::string ExpressionPrinter::typeName(const Type& type) {
    switch (type.kind) {
        case Type::Kind::Void: return "void";
        case Type::Kind::Texture: return "sampler2D";
        case Type::Kind::Struct: return structName(*type.structure);
        case Type::Kind::Array:
            return fmt::format("{}[{}]", type.item->isArray() ? rowName(*type.item) : typeName(*type.item),
                               type.length);
        default: usesLongs_ |= bitsOf(type.element) == 64; return numericName(type, precision_);
    }
}

// WebGL 2 has no arrays of arrays, so each row is a structure that holds an array.
std::string ExpressionPrinter::rowName(const Type& row) {
    const std::string items = typeName(row);
    const auto [known, isNew] = rowNames_.try_emplace(items, fmt::format("metal_Row{}", rowNames_.size() + 1));
    if (isNew) structures_ += fmt::format("struct {} {{\n    {} items;\n}};\n\n", known->second, items);
    return known->second;
}

ExpressionPrinter::Code ExpressionPrinter::construction(const Expression& whole) {
    if (!whole.type.isArray() || !whole.type.item->isArray()) return applied(typeName(whole.type), whole.operands);
    std::vector<std::string> rows;
    rows.reserve(whole.operands.size());
    for (const Expr& row : whole.operands) rows.push_back(applied(rowName(row->type), {row}).text);
    return {fmt::format("{}({})", typeName(whole.type), join(rows, ", "))};
}

std::string ExpressionPrinter::structName(const Struct& structure) {
    if (names_.has(&structure)) return names_.of(&structure);
    Names fields;
    std::string body;
    for (const Field& field : structure.fields) {
        fieldNames_[&structure].push_back(fields.declare(&field, field.name));
        body += fmt::format("    {} {};\n", typeName(field.type), fields.of(&field));
    }
    const std::string& name = names_.declareGlobally(&structure, structure.name);
    structures_ += fmt::format("struct {} {{\n{}}};\n\n", name, body);
    return name;
}

std::string ExpressionPrinter::assignment(const Expr& place, const Expr& value) {
    const Element element = place->type.element;
    const bool isCompound = value->kind == Expression::Kind::Binary && isArithmetic(value->name) &&
                            same(value->operands[0], place) && (isReal(element) || bitsOf(element) >= 32);
    if (!isCompound) return fmt::format("{} = {}", print(place), print(value));
    const Expr& operand = value->operands[1];
    if (isLiteral(operand) && operand->integer == 1 && (value->name == "+" || value->name == "-")) {
        return print(place) + value->name + value->name;
    }
    return fmt::format("{} {}= {}", print(place), value->name,
                       print(isSplat(operand) ? operand->operands[0] : operand));
}

std::string ExpressionPrinter::within(int precedence, const Expr& expression) {
    Code inner = code(expression);
    return inner.precedence < precedence ? "(" + inner.text + ")" : std::move(inner.text);
}

ExpressionPrinter::Code ExpressionPrinter::applied(const std::string& function, const std::vector<Expr>& arguments) {
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (const Expr& argument : arguments) texts.push_back(print(argument));
    return {fmt::format("{}({})", function, join(texts, ", "))};
}

// A char or a short is held in 32 bits, and is brought back into range after each operation.
ExpressionPrinter::Code ExpressionPrinter::narrowed(Code value, const Type& type) const {
    const int bits = bitsOf(type.element);
    if (isReal(type.element) || type.element == Element::Bool || bits >= 32) return value;
    if (isSigned(type.element)) return {fmt::format("bitfieldExtract({}, 0, {})", value.text, bits)};
    return {fmt::format("({}) & {}u", value.text, (1 << bits) - 1), bitAndPrecedence};
}

ExpressionPrinter::Code ExpressionPrinter::code(const Expr& expression) {
    const std::vector<Expr>& operands = expression->operands;
    switch (expression->kind) {
        case Expression::Kind::Literal: return literal(*expression);
        case Expression::Kind::Variable: return {names_.of(expression->variable)};
        case Expression::Kind::Member: {
            const std::string object = within(accessPrecedence, operands[0]);
            return {object + "." + fieldNames_.at(operands[0]->type.structure.get())[expression->indices[0]]};
        }
        case Expression::Kind::Swizzle: {
            std::string text = within(accessPrecedence, operands[0]) + ".";
            for (const int lane : expression->indices) text += "xyzw"[lane];
            return {text};
        }
        case Expression::Kind::Index: {
            // glslang rejects a constant index that is out of range, even where it is never reached.
            const Expr& at = operands[1];
            return {fmt::format("{}[{}]{}", within(accessPrecedence, operands[0]),
                                print(at->isConstant && !isLiteral(at) ? atRunTime(at) : at),
                                expression->type.isArray() ? ".items" : "")};
        }
        case Expression::Kind::Unary: return unaryCode(*expression);
        case Expression::Kind::Binary: return binaryCode(expression);
        case Expression::Kind::Choice:
            return {fmt::format("{} ? {} : {}", within(choicePrecedence + 1, operands[0]),
                                within(choicePrecedence + 1, operands[1]), print(operands[2])),
                    choicePrecedence};
        case Expression::Kind::Construct: return construction(*expression);
        case Expression::Kind::Convert: return conversion(*expression);
        case Expression::Kind::Intrinsic: return intrinsicCode(*expression);
        case Expression::Kind::Memory: fail("a place in memory was left to be printed; this is a bug in Kiln");
        case Expression::Kind::Call: break;
    }
    return applied(names_.of(expression->function), operands);
}

ExpressionPrinter::Code ExpressionPrinter::literal(const Expression& literal) {
    const Element element = literal.type.element;
    const std::string type = typeName(literal.type);
    std::string text;
    if (isReal(element)) {
        const bool isDouble = precision_ == Precision::Double;
        const auto single = static_cast<float>(literal.real);
        if (!std::isfinite(isDouble ? literal.real : single)) {
            return {fmt::format("{}(uintBitsToFloat({:#x}u))", type, std::bit_cast<uint32_t>(single))};
        }
        text = isDouble ? fmt::format("{}", literal.real) : fmt::format("{}", single);
        if (text.find_first_of(".e") == std::string::npos) text += ".0";
        if (isDouble) text += "LF";
    } else if (element == Element::Bool) {
        text = literal.integer != 0 ? "true" : "false";
    } else if (bitsOf(element) == 64) {
        return {fmt::format("{}({}ul)", type, static_cast<uint64_t>(literal.integer))};
    } else if (literal.integer == std::numeric_limits<int32_t>::min()) {
        return {"int(0x80000000u)"};
    } else {
        text = fmt::format("{}{}", literal.integer, isSigned(element) ? "" : "u");
    }
    return {text, text.starts_with('-') ? unaryPrecedence : accessPrecedence};
}

ExpressionPrinter::Code ExpressionPrinter::unaryCode(const Expression& operation) {
    if (operation.type.element == Element::Bool && operation.type.isVector()) {
        return operation.name == "-" ? code(operation.operands[0]) : applied("not", operation.operands);
    }
    return narrowed({operation.name + within(accessPrecedence, operation.operands[0]), unaryPrecedence},
                    operation.type);
}

// glslang would work out an operation on constants in double precision, so one of them is hidden from it.
std::vector<Expr> ExpressionPrinter::unfolded(const Expression& operation) const {
    std::vector<Expr> operands = operation.operands;
    if (operation.isConstant && precision_ == Precision::Single && isReal(operation.type.element) &&
        operation.name != "at_run_time" && operands[0]->kind != Expression::Kind::Intrinsic) {
        operands[0] = atRunTime(operands[0]);
    }
    return operands;
}

ExpressionPrinter::Code ExpressionPrinter::binaryCode(const Expr& operation) {
    if (const std::optional<float> value = precision_ == Precision::Single ? fold(operation) : std::nullopt) {
        return code(realLiteral(*value));
    }
    const std::string& name = operation->name;
    const Operator& facts = operatorNamed(name);
    std::vector<Expr> operands = unfolded(*operation);
    const Type type = operands[0]->type;
    if (type.isVector() && type.element == Element::Bool && name != "==" && name != "!=") {
        const Type lanes = type.with(Element::Uint);
        const std::string onBits = name == "&&" || name == "||" ? name.substr(1) : name;
        return code(convert(binary(onBits, convert(operands[0], lanes), convert(operands[1], lanes)), type));
    }
    if (type.isVector() && facts.onVectors) return applied(facts.onVectors, operands);
    if (name == "%" && isSigned(type.element)) return code(intrinsic("remainder", type, operands));

    if (name == "<<" || name == ">>") {
        operands[1] = shiftCount(operands[1], type.element);
    } else if (isSplat(operands[1]) && type.isVector()) {
        operands[1] = operands[1]->operands[0];
    } else if (isSplat(operands[0]) && operands[1]->type.isVector()) {
        operands[0] = operands[0]->operands[0];
    }
    const std::string left = within(facts.precedence, operands[0]);
    return narrowed({fmt::format("{} {} {}", left, name, within(facts.precedence + 1, operands[1])), facts.precedence},
                    operation->type);
}

ExpressionPrinter::Code ExpressionPrinter::conversion(const Expression& conversion) {
    Expr value = conversion.operands[0];
    const Type& type = conversion.type;
    if (isReal(value->type.element) && !isSigned(type.element) && type.element != Element::Bool) {
        // Devices differ on negative numbers here.
        value = intrinsic("max", value->type, {value, zero(value->type)});
    }
    const std::string name = typeName(type);
    return narrowed(name == typeName(value->type) ? code(value) : applied(name, {value}), type);
}

ExpressionPrinter::Code ExpressionPrinter::intrinsicCode(const Expression& invocation) {
    const Expr& first = invocation.operands[0];
    if (invocation.name == "barrier") return {first->integer != 0 ? "groupMemoryBarrier(), barrier()" : "barrier()"};
    if (first->type.kind == Type::Kind::Memory) {
        return applied(memory_.function(invocation.name, *first->variable),
                       {invocation.operands.begin() + 1, invocation.operands.end()});
    }
    const std::vector<Expr> operands = unfolded(invocation);
    const std::string function = helpers_.function(invocation.name, operands[0]->type, invocation.type);
    return narrowed(applied(function, operands), invocation.type);
}

}  // namespace kiln::metal
