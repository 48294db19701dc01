// Where GPUs agree on a result, that is the one chosen: a conversion saturates, and takes NaN to 0.

#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

Id boolsLike(Rewriter& out, Id value) {
    Module& module = out.module();
    return module.vectorType(module.boolType(), module.componentsOf(out.typeOf(value)));
}

Id compare(Rewriter& out, spv::Op comparison, Id a, Id b) {
    return out.value(comparison, boolsLike(out, a), {a, b});
}

Id choose(Rewriter& out, Id condition, Id ifTrue, Id ifFalse) {
    return out.value(spv::OpSelect, out.typeOf(ifTrue), {condition, ifTrue, ifFalse});
}

Id realLike(Rewriter& out, Id value, double number) {
    return out.module().floatConstant(out.typeOf(value), number);
}

Id integerLike(Rewriter& out, Id value, uint32_t bits) {
    return out.module().integerConstant(out.typeOf(value), bits);
}

Id saturatingConversion(Rewriter& out, const Instruction& conversion) {
    const Id x = conversion.operands[0];
    const bool isSigned = conversion.op == spv::OpConvertFToS;
    const Id lowest = realLike(out, x, isSigned ? -0x1p31 : 0);
    const Id isTooHigh = compare(out, spv::OpFOrdGreaterThanEqual, x, realLike(out, x, isSigned ? 0x1p31 : 0x1p32));
    const Id outOfRange = choose(out, compare(out, spv::OpFOrdLessThan, x, lowest), lowest, realLike(out, x, 0));
    const Id inRange = choose(out, compare(out, spv::OpFOrdGreaterThanEqual, x, lowest), x, outOfRange);
    const Id converted = out.value(conversion.op, conversion.type, {inRange});
    return choose(out, isTooHigh, integerLike(out, converted, isSigned ? INT32_MAX : UINT32_MAX), converted);
}

// Division by zero, and the one signed quotient that overflows, divide by one.
Id definedDivisor(Rewriter& out, Id a, Id b, bool isSigned) {
    Id isBad = compare(out, spv::OpIEqual, b, integerLike(out, b, 0));
    if (isSigned) {
        const Id isLowest = compare(out, spv::OpIEqual, a, integerLike(out, a, 1U << 31));
        const Id overflows =
            out.binary(spv::OpLogicalAnd, isLowest, compare(out, spv::OpIEqual, b, integerLike(out, b, ~0U)));
        isBad = out.binary(spv::OpLogicalOr, isBad, overflows);
    }
    return choose(out, isBad, integerLike(out, b, 1), b);
}

// Vulkan defines OpSMod only for operands that are not negative. This takes the sign of the divisor.
Id signedModulo(Rewriter& out, Id a, Id divisor) {
    const Id b = definedDivisor(out, a, divisor, true);
    const Id rest = out.binary(spv::OpISub, a, out.binary(spv::OpIMul, out.binary(spv::OpSDiv, a, b), b));
    const Id zero = integerLike(out, a, 0);
    const Id signsDiffer = compare(out, spv::OpSLessThan, out.binary(spv::OpBitwiseXor, rest, b), zero);
    const Id needsShift = out.binary(spv::OpLogicalAnd, signsDiffer, compare(out, spv::OpINotEqual, rest, zero));
    return choose(out, needsShift, out.binary(spv::OpIAdd, rest, b), rest);
}

Id bitsWithOneNan(Rewriter& out, const Instruction& cast) {
    constexpr uint32_t quietNan = 0x7FC00000;
    const Id x = cast.operands[0];
    const Id bits = out.value(spv::OpBitcast, cast.type, {x});
    return choose(out, out.value(spv::OpIsNan, boolsLike(out, x), {x}), integerLike(out, bits, quietNan), bits);
}

// Adding 0 would do, but Mesa drops that sum.
Id withOneZero(Rewriter& out, Id x) {
    Module& module = out.module();
    const Id type = out.typeOf(x);
    const Id bits = out.value(spv::OpBitcast, module.vectorType(module.uintType(), module.componentsOf(type)), {x});
    const Id isMinusZero = compare(out, spv::OpIEqual, bits, integerLike(out, bits, 1U << 31));
    return out.value(spv::OpBitcast, type, {choose(out, isMinusZero, integerLike(out, bits, 0), bits)});
}

Id definedStandard(Rewriter& out, const Instruction& call) {
    const Id x = call.operands.back();
    switch (standardFunction(call)) {
        case GLSLstd450Step:
            return choose(out, compare(out, spv::OpFOrdLessThan, x, call.operands[2]), realLike(out, x, 0),
                          realLike(out, x, 1));
        case GLSLstd450FSign: {
            const Id zero = realLike(out, x, 0);
            const Id rest = choose(out, compare(out, spv::OpFOrdLessThan, x, zero), realLike(out, x, -1), zero);
            return choose(out, compare(out, spv::OpFOrdGreaterThan, x, zero), realLike(out, x, 1), rest);
        }
        // Of 0 and -0 either may be chosen.
        case GLSLstd450NMin:
        case GLSLstd450NMax:
        case GLSLstd450NClamp: return withOneZero(out, out.value(call.op, call.type, call.operands));
        default: return 0;
    }
}

// 0 for an instruction that is left alone.
Id definedResult(Rewriter& out, const Instruction& instruction) {
    Module& module = out.module();
    const Words& operands = instruction.operands;
    const auto isNarrow = [&](Id type) { return module.global(module.scalarOf(type)).operands[0] == 32; };
    const auto isSingle = [&](Id type) { return module.scalarOf(type) == module.floatType(); };
    switch (instruction.op) {
        case spv::OpConvertFToS:
        case spv::OpConvertFToU: return isNarrow(instruction.type) ? saturatingConversion(out, instruction) : 0;
        case spv::OpSDiv:
        case spv::OpUDiv:
        case spv::OpUMod: {
            if (!isNarrow(instruction.type) || module.constantValue(operands[1]) > 0) return 0;
            const Id divisor = definedDivisor(out, operands[0], operands[1], instruction.op == spv::OpSDiv);
            return out.binary(instruction.op, operands[0], divisor);
        }
        case spv::OpSMod: return isNarrow(instruction.type) ? signedModulo(out, operands[0], operands[1]) : 0;
        case spv::OpShiftLeftLogical:
        case spv::OpShiftRightLogical:
        case spv::OpShiftRightArithmetic: {
            if (!isNarrow(instruction.type) || !isNarrow(out.typeOf(operands[1]))) return 0;
            const Id distance = out.binary(spv::OpBitwiseAnd, operands[1], integerLike(out, operands[1], 31));
            return out.value(instruction.op, instruction.type, {operands[0], distance});
        }
        case spv::OpBitcast:
            return isSingle(out.typeOf(operands[0])) && isNarrow(instruction.type) ? bitsWithOneNan(out, instruction)
                                                                                   : 0;
        case spv::OpExtInst: return isSingle(instruction.type) ? definedStandard(out, instruction) : 0;
        default: return 0;
    }
}

}  // namespace

void defineUndefinedResults(Module& module, size_t functionCount) {
    const auto replace = [](Rewriter& out, const Instruction& instruction) {
        const Id defined = definedResult(out, instruction);
        return defined != 0 && out.standFor(instruction, defined);
    };
    Rewriter::run(module, replace, module.functions.size() - functionCount);
}

}  // namespace kiln::spirv
