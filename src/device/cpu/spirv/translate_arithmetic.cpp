#include "device/cpu/ir/number.h"
#include "device/cpu/spirv/layout.h"
#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

// Of the most negative integer of a type.
double lowestMagnitude(Type type) {
    return type == Type::Long ? 0x1p63 : 0x1p31;
}

Number shift(Op op, Number value, Number distance) {
    return apply(op, value, distance.to(value.type()) & value.like(isWide(value.type()) ? 63 : 31));
}

// SPIR-V leaves division by zero and overflow undefined, but here they must not trap. Both divide by one.
Number safeDivisor(Number a, Number b, bool isSigned) {
    Number traps = equal(b, b.like(0));
    if (isSigned) traps = traps | (equal(a, a.like(-lowestMagnitude(a.type()))) & equal(b, b.like(-1)));
    return select(traps, b.like(1), b);
}

Number remainder(Op divide, Number a, Number b) {
    const Number divisor = safeDivisor(a, b, divide == Op::Divide);
    return a - apply(divide, a, divisor) * divisor;
}

// Takes the sign of the divisor.
Number modulo(Number a, Number b) {
    const Number rest = remainder(Op::Divide, a, b);
    const Number zero = a.like(0);
    return select((!equal(rest, zero)) & ((rest ^ b) < zero), rest + b, rest);
}

// A negative value wraps, as it does through an int.
Number toUnsigned(Number real, Type type) {
    const Number half = real.like(lowestMagnitude(type));
    const Number high = (real - half).to(type);
    return select(real < half, real.to(type), high ^ high.like(-lowestMagnitude(type)));
}

Number lowBits(Number count) {
    const Number one = count.like(1);
    return select(count < count.like(32), shift(Op::ShiftLeft, one, count) - one, count.like(-1));
}

Number extractSigned(Number value, Number offset, Number count) {
    const Number width = count.like(32);
    const Number field = shift(Op::ShiftRight, shift(Op::ShiftLeft, value, width - offset - count), width - count);
    return select(equal(count, count.like(0)), count, field);
}

std::optional<Number> comparison(spv::Op opcode, Number a, Number b) {
    switch (opcode) {
        case OpIEqual:
        case OpFOrdEqual: return equal(a, b);
        case OpINotEqual:
        case OpFUnordNotEqual: return !equal(a, b);
        case OpFOrdNotEqual: return (a < b) | (b < a);
        case OpFUnordEqual: return !((a < b) | (b < a));
        case OpSLessThan:
        case OpFOrdLessThan: return a < b;
        case OpSGreaterThan:
        case OpFOrdGreaterThan: return b < a;
        case OpSLessThanEqual:
        case OpFOrdLessThanEqual: return a <= b;
        case OpSGreaterThanEqual:
        case OpFOrdGreaterThanEqual: return b <= a;
        case OpFUnordLessThan: return !(b <= a);
        case OpFUnordGreaterThan: return !(a <= b);
        case OpFUnordLessThanEqual: return !(b < a);
        case OpFUnordGreaterThanEqual: return !(a < b);
        case OpULessThan: return apply(Op::UnsignedLess, a, b);
        case OpUGreaterThan: return apply(Op::UnsignedLess, b, a);
        case OpULessThanEqual: return !apply(Op::UnsignedLess, b, a);
        case OpUGreaterThanEqual: return !apply(Op::UnsignedLess, a, b);
        case OpLogicalEqual: return !(a ^ b);
        default: return std::nullopt;
    }
}

std::optional<Number> componentwise(spv::Op opcode, Type result, const Numbers& operands) {
    const Number a = operands[0];
    const Number b = operands[operands.size() > 1 ? 1 : 0];
    switch (opcode) {
        case OpIAdd:
        case OpFAdd: return a + b;
        case OpISub:
        case OpFSub: return a - b;
        case OpIMul:
        case OpFMul:
        case OpVectorTimesScalar:
        case OpMatrixTimesScalar: return a * b;
        case OpFDiv: return a / b;
        case OpSDiv: return a / safeDivisor(a, b, true);
        case OpUDiv: return apply(Op::UnsignedDivide, a, safeDivisor(a, b, false));
        case OpUMod: return remainder(Op::UnsignedDivide, a, b);
        case OpSRem: return remainder(Op::Divide, a, b);
        case OpSMod: return modulo(a, b);
        case OpFRem: return a - b * apply(Op::Trunc, a / b);
        case OpFMod: return a - b * apply(Op::Floor, a / b);
        case OpSNegate:
        case OpFNegate: return -a;
        case OpBitwiseAnd:
        case OpLogicalAnd: return a & b;
        case OpBitwiseOr:
        case OpLogicalOr: return a | b;
        case OpBitwiseXor:
        case OpLogicalNotEqual: return a ^ b;
        case OpNot: return a ^ a.like(-1);
        case OpLogicalNot: return !a;
        case OpShiftLeftLogical: return shift(Op::ShiftLeft, a, b);
        case OpShiftRightLogical: return shift(Op::UnsignedShiftRight, a, b);
        case OpShiftRightArithmetic: return shift(Op::ShiftRight, a, b);
        case OpBitCount: return apply(Op::CountOnes, a);
        case OpBitReverse: return apply(Op::ReverseBits, a);
        case OpBitFieldUExtract: return shift(Op::UnsignedShiftRight, a, b) & lowBits(operands.at(2));
        case OpBitFieldSExtract: return extractSigned(a, b, operands.at(2));
        case OpBitFieldInsert: {
            const Number field = shift(Op::ShiftLeft, lowBits(operands.at(3)), operands[2]);
            return a ^ ((a ^ shift(Op::ShiftLeft, b, operands[2])) & field);
        }
        case OpSelect: return select(a, b, operands.at(2));
        case OpIsNan: return !equal(a, a);
        case OpIsInf: return equal(apply(Op::Abs, a), a.like(std::numeric_limits<double>::infinity()));
        case OpConvertFToS:
        case OpConvertSToF:
        case OpSConvert:
        case OpFConvert: return a.to(result);
        case OpUConvert:
        case OpConvertUToF: return a.to(result, Op::ConvertUnsigned);
        case OpConvertFToU: return toUnsigned(a, result);
        default: return comparison(opcode, a, b);
    }
}

// Both are stored by columns, and `inner` is the number of columns in the first.
Numbers matrixProduct(const Numbers& left, const Numbers& right, size_t inner) {
    const size_t rows = left.size() / inner;
    Numbers product;
    for (auto column = right.begin(); column != right.end(); column += inner) {
        for (size_t row = 0; row < rows; ++row) {
            Numbers across;
            for (size_t index = 0; index < inner; ++index) across.push_back(left[index * rows + row]);
            product.push_back(dot(across, {column, column + inner}));
        }
    }
    return product;
}

// The instructions that give a struct of two vectors.
Numbers widePair(spv::Op opcode, const Numbers& left, const Numbers& right) {
    Numbers pair(left.size() * 2);
    for (size_t index = 0; index < left.size(); ++index) {
        const Number a = left[index];
        const Number b = right[index];
        Number& high = pair[left.size() + index];
        if (opcode == OpIAddCarry || opcode == OpISubBorrow) {
            pair[index] = opcode == OpIAddCarry ? a + b : a - b;
            high = select(apply(Op::UnsignedLess, opcode == OpIAddCarry ? a + b : a, b), a.like(1), a.like(0));
        } else {
            pair[index] = a * b;
            high = apply(opcode == OpSMulExtended ? Op::MultiplyHigh : Op::UnsignedMultiplyHigh, a, b);
        }
    }
    return pair;
}

Scalars bitcast(Builder& builder, const Numbers& values, Type target) {
    Scalars words;
    for (const Number number : values) {
        for (const Value word : toWords(builder, number.value)) words.push_back(word);
    }
    if (!isWide(target)) {
        for (Value& word : words) word = builder.convert(Op::Bitcast, target, word);
        return words;
    }
    for (Value& word : words) word = builder.convert(Op::Bitcast, Type::Int, word);
    Scalars joined;
    for (size_t low = 0; low < words.size(); low += 2)
        joined.push_back(fromWords(builder, target, words[low], words.at(low + 1)));
    return joined;
}

}  // namespace

std::optional<Scalars> Translator::arithmetic(const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    if (opcode != OpTranspose && (opcode < OpConvertFToU || opcode > OpBitCount)) return std::nullopt;
    const TypeInfo& type = module().type(instruction.type);
    std::vector<Numbers> operands;
    for (const Id id : instruction.operands) operands.push_back(toNumbers(builder_, scalars(id)));
    const Numbers& first = operands.at(0);

    Numbers result;
    switch (opcode) {
        case OpBitcast: return bitcast(builder_, first, type.scalar);
        case OpDot:
        case OpVectorTimesMatrix: return toValues(matrixProduct(first, operands.at(1), first.size()));
        case OpMatrixTimesVector:
        case OpMatrixTimesMatrix:
            return toValues(matrixProduct(first, operands.at(1), module().typeOfValue(instruction[0]).length));
        case OpOuterProduct: return toValues(matrixProduct(first, operands.at(1), 1));
        case OpTranspose:
            for (size_t row = 0; row < type.length; ++row) {
                for (size_t index = row; index < first.size(); index += type.length) result.push_back(first[index]);
            }
            return toValues(result);
        case OpAny:
        case OpAll: {
            Number all = first[0];
            for (const Number component : first) all = opcode == OpAny ? all | component : all & component;
            return Scalars{all.value};
        }
        case OpIAddCarry:
        case OpISubBorrow:
        case OpUMulExtended:
        case OpSMulExtended: return toValues(widePair(opcode, first, operands.at(1)));
        default: break;
    }
    for (size_t index = 0; index < type.scalarCount; ++index) {
        const auto component = componentwise(opcode, type.scalar, componentOf(operands, index));
        if (!component) return std::nullopt;
        result.push_back(*component);
    }
    return toValues(result);
}

}  // namespace kiln::cpu::spirv
