#include "device/cpu/ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace kiln::cpu {
namespace {

template <typename Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;

template <typename Real>
uint64_t bits(Real value) {
    return std::bit_cast<BitsOf<Real>>(value);
}

template <typename Number>
uint64_t toReal(Type type, Number value) {
    return type == Type::Float ? bits(static_cast<float>(value)) : bits(static_cast<double>(value));
}

template <typename Integer>
std::make_unsigned_t<Integer> toInteger(double value) {
    constexpr Integer lowest = std::numeric_limits<Integer>::min();
    return std::abs(value) < -static_cast<double>(lowest) ? static_cast<Integer>(value) : lowest;
}

template <typename Real>
uint64_t evaluateReal(const Node& node, const std::array<uint64_t, 3>& operands) {
    const auto operand = [&](int index) { return std::bit_cast<Real>(static_cast<BitsOf<Real>>(operands[index])); };
    const Real a = operand(0);
    const Real b = operand(1);
    switch (node.op) {
        case Op::Add: return bits(a + b);
        case Op::Subtract: return bits(a - b);
        case Op::Multiply: return bits(a * b);
        case Op::Divide: return bits(a / b);
        case Op::Min: return bits(a < b ? a : b);
        case Op::Max: return bits(a > b ? a : b);
        case Op::Negate: return bits(-a);
        case Op::Abs: return bits(std::abs(a));
        case Op::Sqrt: return bits(std::sqrt(a));
        case Op::Floor: return bits(std::floor(a));
        case Op::Ceil: return bits(std::ceil(a));
        case Op::Trunc: return bits(std::trunc(a));
        case Op::RoundEven: return bits(std::nearbyint(a));
        case Op::Fma: return bits(std::fma(a, b, operand(2)));
        case Op::Equal: return a == b;
        case Op::Less: return a < b;
        case Op::LessEqual: return a <= b;
        case Op::Convert:
            if (isReal(node.type)) return toReal(node.type, a);
            return node.type == Type::Int ? toInteger<int32_t>(a) : toInteger<int64_t>(a);
        default: throw std::logic_error("not an operation on reals");
    }
}

template <typename Integer>
uint64_t convertInteger(Type type, Integer value) {
    if (isReal(type)) return toReal(type, value);
    return type == Type::Int ? static_cast<uint32_t>(value) : static_cast<uint64_t>(value);
}

template <typename Unsigned>
Unsigned evaluateInteger(Op op, Unsigned a, Unsigned b) {
    const auto signedA = static_cast<std::make_signed_t<Unsigned>>(a);
    const auto signedB = static_cast<std::make_signed_t<Unsigned>>(b);
    switch (op) {
        case Op::Add: return a + b;
        case Op::Subtract: return a - b;
        case Op::Multiply: return a * b;
        case Op::Divide: return signedA / signedB;
        case Op::UnsignedDivide: return a / b;
        case Op::MultiplyHigh: return int64_t{signedA} * signedB >> 32;
        case Op::UnsignedMultiplyHigh: return uint64_t{a} * b >> 32;
        case Op::Min: return std::min(signedA, signedB);
        case Op::Max: return std::max(signedA, signedB);
        case Op::UnsignedMin: return std::min(a, b);
        case Op::UnsignedMax: return std::max(a, b);
        case Op::Negate: return -a;
        case Op::Abs: return signedA < 0 ? -a : a;
        case Op::And: return a & b;
        case Op::Or: return a | b;
        case Op::Xor: return a ^ b;
        case Op::Not: return a == 0;
        case Op::ShiftLeft: return a << b;
        case Op::ShiftRight: return signedA >> b;
        case Op::UnsignedShiftRight: return a >> b;
        case Op::CountOnes: return std::popcount(a);
        case Op::LeadingZeros: return std::countl_zero(a);
        case Op::ReverseBits: {
            uint32_t reversed = 0;
            for (int bit = 0; bit < 32; ++bit) reversed |= (a >> bit & 1) << (31 - bit);
            return reversed;
        }
        case Op::Equal: return a == b;
        case Op::Less: return signedA < signedB;
        case Op::LessEqual: return signedA <= signedB;
        case Op::UnsignedLess: return a < b;
        default: throw std::logic_error("not an operation on integers");
    }
}

}  // namespace

uint64_t evaluate(const Code& code, const Node& node, const std::array<uint64_t, 3>& operands) {
    if (node.op == Op::Select) return operands[0] != 0 ? operands[1] : operands[2];
    if (node.op == Op::Bitcast) return operands[0];
    if (node.op == Op::JoinWords) return operands[0] | operands[1] << 32;
    if (node.op == Op::LowWord) return operands[0] & UINT32_MAX;
    if (node.op == Op::HighWord) return operands[0] >> 32;

    const Type operandType = code.nodes[node.operands[0]].type;
    if (operandType == Type::Float) return evaluateReal<float>(node, operands);
    if (operandType == Type::Double) return evaluateReal<double>(node, operands);
    const bool isLong = operandType == Type::Long;
    if (node.op == Op::Convert) {
        return convertInteger<int64_t>(node.type, isLong ? operands[0] : static_cast<int32_t>(operands[0]));
    }
    if (node.op == Op::ConvertUnsigned) return convertInteger(node.type, operands[0]);
    return isLong ? evaluateInteger(node.op, operands[0], operands[1])
                  : evaluateInteger<uint32_t>(node.op, operands[0], operands[1]);
}

}  // namespace kiln::cpu
