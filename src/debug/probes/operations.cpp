// The costs are the profiler's model, which docs/debugging.md gives in short.

#include "debug/probes/operations.h"

#include "program/spirv/rewriter.h"

namespace kiln::debug {
namespace {

Operation standardOperation(GLSLstd450 function) {
    static const std::map<GLSLstd450, Operation> operations = {
        {GLSLstd450Sin, {"sin", nullptr, 12}},
        {GLSLstd450Cos, {"cos", nullptr, 12}},
        {GLSLstd450Tan, {"tan", nullptr, 24}},
        {GLSLstd450Asin, {"asin", nullptr, 24}},
        {GLSLstd450Acos, {"acos", nullptr, 24}},
        {GLSLstd450Atan, {"atan", nullptr, 24}},
        {GLSLstd450Atan2, {"atan", nullptr, 24}},
        {GLSLstd450Sinh, {"sinh", nullptr, 24}},
        {GLSLstd450Cosh, {"cosh", nullptr, 24}},
        {GLSLstd450Tanh, {"tanh", nullptr, 24}},
        {GLSLstd450Asinh, {"asinh", nullptr, 24}},
        {GLSLstd450Acosh, {"acosh", nullptr, 24}},
        {GLSLstd450Atanh, {"atanh", nullptr, 24}},
        {GLSLstd450Pow, {"pow", nullptr, 24}},
        {GLSLstd450Exp, {"exp", nullptr, 12}},
        {GLSLstd450Exp2, {"exp2", nullptr, 12}},
        {GLSLstd450Log, {"log", nullptr, 12}},
        {GLSLstd450Log2, {"log2", nullptr, 12}},
        {GLSLstd450Sqrt, {"sqrt", nullptr, 6}},
        {GLSLstd450InverseSqrt, {"inversesqrt", nullptr, 12}},
        {GLSLstd450Fract, {"fract", nullptr, 2}},
        {GLSLstd450FMix, {"mix", nullptr, 3}},
        {GLSLstd450Fma, {"fma", nullptr, 2}},
        {GLSLstd450Ldexp, {"ldexp", nullptr, 4}},
        {GLSLstd450SmoothStep, {"smoothstep", nullptr, 14}},
        {GLSLstd450Length, {"length", nullptr, 2, 5}},
        {GLSLstd450Distance, {"distance", nullptr, 3, 5}},
        {GLSLstd450Normalize, {"normalize", nullptr, 3, 11}},
        {GLSLstd450Cross, {"cross", nullptr, 3}},
        {GLSLstd450Reflect, {"reflect", nullptr, 4}},
        {GLSLstd450Refract, {"refract", nullptr, 6, 14}},
        {GLSLstd450Determinant, {"determinant", nullptr, 2}},
        {GLSLstd450MatrixInverse, {"inverse", nullptr, 6, 6}},
        {GLSLstd450NClamp, {"", nullptr, 2}},
        {GLSLstd450FClamp, {"", nullptr, 2}},
        {GLSLstd450Step, {"", nullptr, 2}},
    };
    const auto found = operations.find(function);
    return found == operations.end() ? Operation{.costEach = 1} : found->second;
}

bool isBetween(spv::Op op, spv::Op first, spv::Op last) {
    return op >= first && op <= last;
}

}  // namespace

Operation operationOf(const spirv::Instruction& instruction) {
    const spv::Op op = instruction.op;
    switch (op) {
        case spv::OpExtInst: return standardOperation(spirv::standardFunction(instruction));
        case spv::OpFAdd: return {"an addition", "+", 1};
        case spv::OpFSub: return {"a subtraction", "-", 1};
        case spv::OpFMul:
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar: return {"a multiplication", "*", 1};
        case spv::OpMatrixTimesVector:
        case spv::OpVectorTimesMatrix: return {"a multiplication", "*", 2};
        case spv::OpMatrixTimesMatrix: return {"a multiplication", "*", 6};
        case spv::OpFDiv: return {"a division", "/", 6};
        case spv::OpFMod: return {"mod", nullptr, 10};
        case spv::OpDot: return {"dot", nullptr, 2};
        case spv::OpSDiv:
        case spv::OpUDiv:
        case spv::OpSMod:
        case spv::OpUMod: return {.costEach = 12};
        case spv::OpImageFetch: return {.costOnce = 24};
        case spv::OpBranchConditional:
        case spv::OpSwitch: return {.costOnce = 2};
        case spv::OpBitcast: return {};
        default: break;
    }
    if (isBetween(op, spv::OpImageSampleImplicitLod, spv::OpImageDrefGather)) return {.costOnce = 100};
    if (isBetween(op, spv::OpDPdx, spv::OpFwidthCoarse)) return {.costEach = 3};
    if (isBetween(op, spv::OpAtomicLoad, spv::OpAtomicXor)) return {.costOnce = 40};
    // Conversions, the rest of arithmetic, comparisons, logic and bits. Moving and taking apart are free.
    return {.costEach = isBetween(op, spv::OpConvertFToU, spv::OpBitCount) ? 1U : 0U};
}

}  // namespace kiln::debug
