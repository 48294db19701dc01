#include "device/cpu/ir/simplify.h"

#include <bit>
#include <cmath>

#include "device/cpu/ir/evaluate.h"

namespace kiln::cpu {
namespace {

Value fold(Builder& builder, const Node& node) {
    std::array<uint64_t, 3> operands = {};
    for (size_t index = 0; index < node.operands.size(); ++index) {
        const auto bits = builder.constantBits(node.operands[index]);
        if (!bits) return noValue;
        operands[index] = *bits;
    }
    return builder.constant(node.type, evaluate(builder.code(), node, operands));
}

bool isCommutative(Op op) {
    return op == Op::Add || op == Op::Multiply || op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Equal;
}

Value withRealConstant(Builder& builder, Op op, Value a, double b) {
    const bool isExactIdentity = (op == Op::Add) == std::signbit(b);
    if ((op == Op::Add || op == Op::Subtract) && b == 0 && (isExactIdentity || !builder.code().keepsSignedZero))
        return a;
    if (op == Op::Multiply && b == 1) return a;
    int exponent = 0;
    if (op == Op::Divide && std::abs(std::frexp(b, &exponent)) == 0.5 && std::abs(exponent) < 100) {
        return builder.apply(Op::Multiply, a, builder.real(builder.typeOf(a), 1 / b));
    }
    return noValue;
}

Value withIntegerConstant(Builder& builder, Op op, Value a, Value b) {
    const uint64_t bits = *builder.constantBits(b);
    const Type type = builder.typeOf(b);
    const uint64_t allOnes = type == Type::Bool ? 1 : type == Type::Int ? UINT32_MAX : UINT64_MAX;
    switch (op) {
        case Op::Add:
            if (builder[a].op == Op::Add && builder.constantBits(builder[a].operands[1])) {
                const Value base = builder[a].operands[0];
                return builder.apply(Op::Add, base, builder.apply(Op::Add, builder[a].operands[1], b));
            }
            [[fallthrough]];
        case Op::Subtract:
        case Op::Xor:
        case Op::ShiftLeft:
        case Op::ShiftRight:
        case Op::UnsignedShiftRight: return bits == 0 ? a : noValue;
        case Op::Multiply: return bits == 0 ? b : bits == 1 ? a : noValue;
        case Op::And: return bits == 0 ? b : bits == allOnes ? a : noValue;
        case Op::Or: return bits == 0 ? a : bits == allOnes ? b : noValue;
        case Op::UnsignedDivide:
            if (!std::has_single_bit(bits)) return noValue;
            return builder.apply(Op::UnsignedShiftRight, a, builder.constant(type, std::countr_zero(bits)));
        default: return noValue;
    }
}

Value simplifyBinary(Builder& builder, Node& node) {
    Value& a = node.operands[0];
    Value& b = node.operands[1];
    if (isCommutative(node.op) && !builder.constantBits(b) && (builder.constantBits(a) || a > b)) std::swap(a, b);
    if (node.op == Op::And || node.op == Op::Or) {
        if (a == b) return a;
        if (areOpposite(builder, a, b)) return builder.boolean(node.op == Op::Or);
    }
    const bool isExtreme = node.op == Op::Min || node.op == Op::Max;
    if (isExtreme && builder[a].op == node.op && builder[a].operands[1] == b) return a;
    if (!builder.constantBits(b)) return noValue;
    if (isReal(builder.typeOf(b))) return withRealConstant(builder, node.op, a, *builder.constantReal(b));
    return withIntegerConstant(builder, node.op, a, b);
}

Value simplifyBooleanSelect(Builder& builder, Value condition, Value a, Value b) {
    const auto known = [&](Value value, bool holds) -> std::optional<uint64_t> {
        if (value == condition) return holds;
        if (areOpposite(builder, value, condition)) return !holds;
        return builder.constantBits(value);
    };
    if (const auto bits = known(a, true)) {
        return *bits != 0 ? builder.apply(Op::Or, condition, b)
                          : builder.apply(Op::And, builder.apply(Op::Not, condition), b);
    }
    if (const auto bits = known(b, false)) {
        return *bits != 0 ? builder.apply(Op::Or, builder.apply(Op::Not, condition), a)
                          : builder.apply(Op::And, condition, a);
    }
    return noValue;
}

Value simplifySelect(Builder& builder, Value condition, Value a, Value b) {
    if (const auto bits = builder.constantBits(condition)) return *bits != 0 ? a : b;
    if (a == b) return a;
    const Node test = builder[condition];
    if (test.op == Op::Not) return builder.apply(Op::Select, test.operands[0], b, a);
    if (test.op == Op::Less && test.operands == std::vector{a, b}) return builder.apply(Op::Min, a, b);
    if (test.op == Op::Less && test.operands == std::vector{b, a}) return builder.apply(Op::Max, a, b);
    return builder.typeOf(a) == Type::Bool ? simplifyBooleanSelect(builder, condition, a, b) : noValue;
}

}  // namespace

bool areOpposite(const Builder& builder, Value a, Value b) {
    return (builder[a].op == Op::Not && builder[a].operands[0] == b) ||
           (builder[b].op == Op::Not && builder[b].operands[0] == a);
}

Value simplify(Builder& builder, Node& node) {
    if (node.op == Op::QuadShuffle && builder.isInvariant(node.operands[0])) return node.operands[0];
    if (!isArithmetic(node.op)) return noValue;
    if (const Value folded = fold(builder, node); folded != noValue) return folded;

    const Value first = node.operands[0];
    switch (node.op) {
        case Op::Select: return simplifySelect(builder, first, node.operands[1], node.operands[2]);
        case Op::Bitcast:
        case Op::Convert:
            if (builder.typeOf(first) == node.type) return first;
            if (node.op != Op::Bitcast) return noValue;
            [[fallthrough]];
        case Op::Not:
        case Op::Negate: return builder[first].op == node.op ? builder[first].operands[0] : noValue;
        default: return node.operands.size() == 2 ? simplifyBinary(builder, node) : noValue;
    }
}

}  // namespace kiln::cpu
