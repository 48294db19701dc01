#include "metal/ir.h"

#include <algorithm>
#include <numeric>

#include "metal/bits.h"
#include "program/resource.h"

namespace kiln::metal {
namespace {

using Kind = Expression::Kind;

Expr make(Expression expression) {
    const bool canFold =
        expression.kind != Kind::Variable && expression.kind != Kind::Call && expression.kind != Kind::Memory;
    expression.isConstant = canFold && std::ranges::all_of(expression.operands, &Expression::isConstant);
    return std::make_shared<Expression>(std::move(expression));
}

bool isIntegerLiteral(const Expr& expression) {
    return isLiteral(expression) && !isReal(expression->type.element);
}

int64_t wrapped(int64_t value, Element element) {
    if (element == Element::Bool) return value != 0;
    const int unused = 64 - bitsOf(element);
    const uint64_t high = static_cast<uint64_t>(value) << unused;
    return isSigned(element) ? static_cast<int64_t>(high) >> unused : static_cast<int64_t>(high >> unused);
}

Type binaryType(const std::string& operation, const Type& left, const Type& right) {
    const bool compares = operation == "==" || operation == "!=" || operation == "<" || operation == "<=" ||
                          operation == ">" || operation == ">=";
    if (compares) return left.with(Element::Bool);
    if (left.isScalar()) return right.with(left.element);
    if (operation != "*" || right.isScalar()) return left;
    if (left.isMatrix()) return numeric(left.element, left.rows, right.columns);
    return right.isMatrix() ? numeric(left.element, right.columns) : left;
}

Expr convertElements(const Expr& value, Element element) {
    const Element from = value->type.element;
    if (from == element) return value;
    if (isIntegerLiteral(value)) {
        if (!isReal(element)) return integerLiteral(value->integer, element);
        const bool isHuge = from == Element::Ulong && value->integer < 0;
        return realLiteral(static_cast<double>(value->integer) + (isHuge ? 0x1p64 : 0), element);
    }
    // A half that would be rounded stays one, for roundHalves to find.
    if (isLiteral(value) && isReal(element) && (from != Element::Half || nearestHalf(value->real) == value->real))
        return realLiteral(value->real, element);
    return make({.kind = Kind::Convert, .type = value->type.with(element), .operands = {value}});
}

Expr partInMemory(const Expr& whole, const Expr& position) {
    const LayoutPointer& part = whole->layout->parts[0];
    Expr at = position;
    if (!whole->type.isArray() && !isLiteral(at)) {
        at = intrinsic("min", numeric(Element::Uint),
                       {convertElements(at, Element::Uint), integerLiteral(whole->type.extent() - 1, Element::Uint)});
    }
    return inMemory(*whole->variable, part, offsetBy(whole->operands[0], at, part->size));
}

}  // namespace

Expr realLiteral(double value, Element element) {
    return make({.type = numeric(element), .real = value});
}

Expr integerLiteral(int64_t value, Element element) {
    return make({.type = numeric(element), .integer = wrapped(value, element)});
}

Expr uintLiteral(int64_t value) {
    return integerLiteral(value, Element::Uint);
}

Expr zero(const Type& type) {
    if (type.isNumeric()) return construct(type, {integerLiteral(0)});
    if (type.isArray()) return construct(type, std::vector<Expr>(type.length, zero(*type.item)));
    std::vector<Expr> fields;
    fields.reserve(type.structure->fields.size());
    for (const Field& field : type.structure->fields) fields.push_back(zero(field.type));
    return construct(type, std::move(fields));
}

Expr use(Variable& variable) {
    return make({.kind = Kind::Variable, .type = variable.type, .variable = &variable});
}

Expr member(const Expr& structure, int field) {
    if (isInMemory(structure) && !structure->layout->parts.empty()) {
        const Layout& layout = *structure->layout;
        return inMemory(*structure->variable, layout.parts[field],
                        offsetBy(structure->operands[0], integerLiteral(layout.offsets[field]), 1));
    }
    const Type& type = structure->type.structure->fields.at(field).type;
    return make({.kind = Kind::Member, .type = type, .operands = {structure}, .indices = {field}});
}

Expr swizzle(const Expr& vector, std::vector<int> lanes) {
    if (vector->type.isScalar()) return vector;
    const bool isNested = vector->kind == Kind::Swizzle;
    if (isNested) {
        for (int& lane : lanes) lane = vector->indices.at(lane);
    }
    if (const Expr& whole = isNested ? vector->operands[0] : vector; isInMemory(whole) && lanes.size() == 1)
        return partInMemory(whole, integerLiteral(lanes[0]));
    return make({.kind = Kind::Swizzle,
                 .type = numeric(vector->type.element, static_cast<int>(lanes.size())),
                 .operands = {isNested ? vector->operands[0] : vector},
                 .indices = std::move(lanes)});
}

Expr index(const Expr& sequence, const Expr& position) {
    if (isInMemory(sequence)) return partInMemory(sequence, position);
    Expr at = position->type.element == Element::Uint ? position : convertElements(position, Element::Int);
    if (sequence->type.isVector() && isLiteral(at)) return swizzle(sequence, {static_cast<int>(at->integer)});
    if (sequence->kind == Kind::Swizzle) {
        // Looking the lane up keeps the result a place that GLSL can write.
        std::vector<Expr> lanes;
        lanes.reserve(sequence->indices.size());
        for (const int lane : sequence->indices) lanes.push_back(integerLiteral(lane));
        return index(sequence->operands[0], index(construct(sequence->type.with(Element::Int), lanes), at));
    }
    return make({.kind = Kind::Index, .type = sequence->type.indexed(), .operands = {sequence, std::move(at)}});
}

Expr unary(std::string operation, const Expr& operand) {
    if (operation == "+") return operand;
    if (operation == "-" && isLiteral(operand)) {
        const Element element = operand->type.element;
        if (isReal(element)) return realLiteral(-operand->real, element);
        return integerLiteral(static_cast<int64_t>(-static_cast<uint64_t>(operand->integer)), element);
    }
    return make({.kind = Kind::Unary, .type = operand->type, .operands = {operand}, .name = std::move(operation)});
}

Expr binary(std::string operation, const Expr& left, const Expr& right) {
    const Type type = binaryType(operation, left->type, right->type);
    // Indices into arrays that have decayed to pointers come through here, and should stay as they were written.
    if (operation == "+" && isIntegerLiteral(left) && left->type == right->type) {
        if (left->integer == 0) return right;
        const uint64_t sum = static_cast<uint64_t>(left->integer) + static_cast<uint64_t>(right->integer);
        if (isLiteral(right)) return integerLiteral(static_cast<int64_t>(sum), type.element);
    }
    return make({.kind = Kind::Binary, .type = type, .operands = {left, right}, .name = std::move(operation)});
}

Expr choice(const Expr& condition, const Expr& whenTrue, const Expr& whenFalse) {
    return make({.kind = Kind::Choice, .type = whenTrue->type, .operands = {condition, whenTrue, whenFalse}});
}

Expr construct(const Type& type, std::vector<Expr> parts) {
    if (type.isNumeric()) {
        for (Expr& part : parts) part = convertElements(part, type.element);
        if (parts.size() == 1 && parts[0]->type == type) return parts[0];
    }
    return make({.kind = Kind::Construct, .type = type, .operands = std::move(parts)});
}

Expr convert(const Expr& value, const Type& type) {
    if (value->type == type) return value;
    if (!value->type.isVector() || value->type.rows <= type.rows) return construct(type, {value});
    std::vector<int> lanes(type.rows);
    std::iota(lanes.begin(), lanes.end(), 0);
    return convertElements(swizzle(value, std::move(lanes)), type.element);
}

Expr intrinsic(std::string name, const Type& type, std::vector<Expr> arguments) {
    return make({.kind = Kind::Intrinsic, .type = type, .operands = std::move(arguments), .name = std::move(name)});
}

Expr call(const Function& function, std::vector<Expr> arguments) {
    return make({.kind = Kind::Call, .type = function.result, .operands = std::move(arguments), .function = &function});
}

Expr inMemory(Variable& memory, const LayoutPointer& layout, const Expr& offset) {
    return make({.kind = Kind::Memory,
                 .type = layout->type,
                 .operands = offset ? std::vector{offset} : std::vector<Expr>(),
                 .variable = &memory,
                 .layout = layout});
}

Expr offsetBy(const Expr& offset, const Expr& count, uint32_t size) {
    const auto most = static_cast<int64_t>(divideRoundingUp<size_t>(maxBufferBytes, size));
    const Element element = count->type.element;
    if (isLiteral(count)) {
        const int64_t steps = !isSigned(element) && count->integer < 0 ? most : std::clamp(count->integer, -most, most);
        return steps == 0 ? offset : binary("+", offset, integerLiteral(steps * size));
    }
    const Expr wide = bitsOf(element) < 32 ? convertElements(count, Element::Int) : count;
    const auto bound = [&](int64_t value) { return integerLiteral(value, wide->type.element); };
    const Expr bounded = isSigned(wide->type.element)
                             ? intrinsic("clamp", wide->type, {wide, bound(-most), bound(most)})
                             : intrinsic("min", wide->type, {wide, bound(most)});
    return binary("+", offset, binary("*", convertElements(bounded, Element::Int), integerLiteral(size)));
}

Expr withOperands(const Expr& expression, std::vector<Expr> operands) {
    Expression changed = *expression;
    changed.operands = std::move(operands);
    return make(std::move(changed));
}

bool isLiteral(const Expr& expression) {
    return expression->kind == Kind::Literal;
}

bool isInMemory(const Expr& expression) {
    return expression->kind == Kind::Memory;
}

bool isAccess(const Expr& expression) {
    return expression->kind == Kind::Member || expression->kind == Kind::Swizzle || expression->kind == Kind::Index;
}

bool same(const Expr& one, const Expr& other) {
    if (one == other) return true;
    if (!one || !other) return false;
    const auto parts = [](const Expression& e) {
        return std::tie(e.kind, e.type, e.name, e.indices, e.real, e.integer, e.variable, e.function, e.layout);
    };
    return parts(*one) == parts(*other) && std::ranges::equal(one->operands, other->operands, same);
}

std::vector<Variable*> rootsOf(const Expr& place) {
    if (isAccess(place)) return rootsOf(place->operands[0]);
    if (place->variable) return {place->variable};
    std::vector<Variable*> roots = rootsOf(place->operands.at(1));
    std::ranges::copy(rootsOf(place->operands.at(2)), std::back_inserter(roots));
    return roots;
}

}  // namespace kiln::metal
