#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

Id clamp(Rewriter& out, Id value, double low, double high) {
    const Id type = out.typeOf(value);
    Module& module = out.module();
    return out.standard(GLSLstd450NClamp, type,
                        {value, module.floatConstant(type, low), module.floatConstant(type, high)});
}

Id smoothStep(Rewriter& out, Id from, Id to, Id x) {
    const Id type = out.typeOf(x);
    Module& module = out.module();
    const Id along = out.binary(spv::OpFSub, x, from);
    const Id t = clamp(out, out.binary(spv::OpFDiv, along, out.binary(spv::OpFSub, to, from)), 0, 1);
    const Id slope = out.binary(spv::OpFSub, module.floatConstant(type, 3), out.binary(spv::OpFAdd, t, t));
    return out.binary(spv::OpFMul, out.binary(spv::OpFMul, t, t), slope);
}

Id sum(Rewriter& out, uint32_t count, const std::function<Id(uint32_t)>& term) {
    Id total = term(0);
    for (uint32_t i = 1; i < count; ++i) total = out.binary(spv::OpFAdd, total, term(i));
    return total;
}

Id dot(Rewriter& out, Id a, Id b) {
    const Id products = out.binary(spv::OpFMul, a, b);
    return sum(out, out.module().componentsOf(out.typeOf(a)), [&](uint32_t i) { return out.element(products, i); });
}

Id length(Rewriter& out, Id vector) {
    const Id type = out.typeOf(vector);
    if (out.module().componentsOf(type) == 1) return out.standard(GLSLstd450FAbs, type, {vector});
    return out.standard(GLSLstd450Sqrt, out.module().scalarOf(type), {dot(out, vector, vector)});
}

Id scaled(Rewriter& out, Id vector, Id factor) {
    return out.binary(out.typeOf(vector) == out.typeOf(factor) ? spv::OpFMul : spv::OpVectorTimesScalar, vector,
                      factor);
}

Id matrixTimesVector(Rewriter& out, Id matrix, Id vector) {
    return sum(out, out.module().componentsOf(out.typeOf(matrix)), [&](uint32_t i) {
        const Id column = out.element(matrix, i);
        return scaled(out, column, out.element(vector, i));
    });
}

Id eachElement(Rewriter& out, Id type, const std::function<Id(uint32_t)>& element) {
    Words elements;
    for (uint32_t i = 0; i < out.module().componentsOf(type); ++i) elements.push_back(element(i));
    return out.construct(type, elements);
}

Id cross(Rewriter& out, Id a, Id b) {
    const auto product = [&](const Words& first, const Words& second) {
        const Id left = out.value(spv::OpVectorShuffle, out.typeOf(a), {a, a, first[0], first[1], first[2]});
        return out.binary(spv::OpFMul, left,
                          out.value(spv::OpVectorShuffle, out.typeOf(b), {b, b, second[0], second[1], second[2]}));
    };
    const Id forward = product({1, 2, 0}, {2, 0, 1});
    return out.binary(spv::OpFSub, forward, product({2, 0, 1}, {1, 2, 0}));
}

Id refract(Rewriter& out, Id ray, Id normal, Id ratio) {
    Module& module = out.module();
    const Id scalar = out.typeOf(ratio);
    const auto oneMinus = [&](Id value) { return out.binary(spv::OpFSub, module.floatConstant(scalar, 1), value); };
    const auto times = [&](Id a, Id b) { return out.binary(spv::OpFMul, a, b); };
    const Id along = dot(out, normal, ray);
    const Id ratioSquared = times(ratio, ratio);
    const Id square = oneMinus(times(ratioSquared, oneMinus(times(along, along))));
    const Id root = out.standard(GLSLstd450Sqrt, scalar, {square});
    const Id bend = scaled(out, normal, out.binary(spv::OpFAdd, times(ratio, along), root));
    const Id bent = out.binary(spv::OpFSub, scaled(out, ray, ratio), bend);
    const Id isReflected = out.value(spv::OpFOrdLessThan, module.boolType(), {square, module.floatConstant(scalar, 0)});
    return eachElement(out, out.typeOf(ray), [&](uint32_t i) {
        return out.value(spv::OpSelect, scalar, {isReflected, module.floatConstant(scalar, 0), out.element(bent, i)});
    });
}

// 0 for a function that is left alone.
Id expandStandard(Rewriter& out, const Instruction& call) {
    const auto argument = [&](size_t index) { return call.operands[2 + index]; };
    switch (standardFunction(call)) {
        case GLSLstd450FMix: {
            const Id span = out.binary(spv::OpFSub, argument(1), argument(0));
            return out.binary(spv::OpFAdd, argument(0), out.binary(spv::OpFMul, span, argument(2)));
        }
        case GLSLstd450Length: return length(out, argument(0));
        case GLSLstd450Distance: return length(out, out.binary(spv::OpFSub, argument(0), argument(1)));
        case GLSLstd450Normalize: {
            const Id square = dot(out, argument(0), argument(0));
            return scaled(out, argument(0), out.standard(GLSLstd450InverseSqrt, out.typeOf(square), {square}));
        }
        case GLSLstd450Cross: return cross(out, argument(0), argument(1));
        case GLSLstd450Reflect: {
            const Id along = dot(out, argument(1), argument(0));
            return out.binary(spv::OpFSub, argument(0),
                              scaled(out, argument(1), out.binary(spv::OpFAdd, along, along)));
        }
        case GLSLstd450Refract: return refract(out, argument(0), argument(1), argument(2));
        default: return 0;
    }
}

Id expand(Rewriter& out, const Instruction& instruction) {
    const Words& operands = instruction.operands;
    switch (instruction.op) {
        case spv::OpDot: return dot(out, operands[0], operands[1]);
        case spv::OpMatrixTimesVector: return matrixTimesVector(out, operands[0], operands[1]);
        case spv::OpVectorTimesMatrix:
            return eachElement(out, instruction.type,
                               [&](uint32_t i) { return dot(out, operands[0], out.element(operands[1], i)); });
        case spv::OpMatrixTimesMatrix:
            return eachElement(out, instruction.type, [&](uint32_t i) {
                return matrixTimesVector(out, operands[0], out.element(operands[1], i));
            });
        case spv::OpFMod: {
            // A finite quotient makes mod(x, 0) x. Shaders use that to leave one axis unrepeated.
            const Id quotient = clamp(out, out.binary(spv::OpFDiv, operands[0], operands[1]), -3e38, 3e38);
            const Id whole = out.standard(GLSLstd450Floor, instruction.type, {quotient});
            return out.binary(spv::OpFSub, operands[0], out.binary(spv::OpFMul, operands[1], whole));
        }
        default: return expandStandard(out, instruction);
    }
}

}  // namespace

void defineEdgeCases(Module& module) {
    Rewriter::run(module, [](Rewriter& out, const Instruction& call) {
        const Words& operands = call.operands;
        switch (standardFunction(call)) {
            case GLSLstd450SmoothStep:
                return out.standFor(call, smoothStep(out, operands[2], operands[3], operands[4]));
            // Drivers divide two exponentials, which overflow. By 10 a float has long reached 1.
            case GLSLstd450Tanh:
                return out.standFor(call, out.standard(GLSLstd450Tanh, call.type, {clamp(out, operands[2], -10, 10)}));
            default: return false;
        }
    });
}

void expandCompoundArithmetic(Module& module) {
    Rewriter::run(module, [](Rewriter& out, const Instruction& instruction) {
        const Id expanded = expand(out, instruction);
        return expanded != 0 && out.standFor(instruction, expanded);
    });
}

void forbidContraction(Module& module) {
    std::erase_if(module.decorations, [](const Instruction& decoration) {
        return decoration.op == spv::OpDecorate && decoration.operands[1] == spv::DecorationNoContraction;
    });
    for (const Function& function : module.functions) {
        for (const Instruction& instruction : function) {
            switch (instruction.op) {
                case spv::OpFAdd:
                case spv::OpFSub:
                case spv::OpFMul:
                case spv::OpFDiv:
                case spv::OpFRem:
                case spv::OpFNegate:
                case spv::OpVectorTimesScalar:
                case spv::OpMatrixTimesScalar:
                case spv::OpOuterProduct: module.decorate(instruction.result, spv::DecorationNoContraction); break;
                default: break;
            }
        }
    }
}

}  // namespace kiln::spirv
