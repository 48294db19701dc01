#include "core/diagnostic.h"
#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

const char* derivativeFunction(spv::Op op) {
    switch (op) {
        case spv::OpDPdx:
        case spv::OpDPdxFine: return "kilnDx";
        case spv::OpDPdy:
        case spv::OpDPdyFine: return "kilnDy";
        case spv::OpFwidth:
        case spv::OpFwidthFine: return "kilnWidth";
        case spv::OpDPdxCoarse: return "kilnCoarseDx";
        case spv::OpDPdyCoarse: return "kilnCoarseDy";
        case spv::OpFwidthCoarse: return "kilnCoarseWidth";
        default: return nullptr;
    }
}

// textureProj divides by the last component.
Id projected(Rewriter& out, Id image, Id coordinate) {
    Module& module = out.module();
    const Id imageType = module.global(out.typeOf(image)).operands[0];
    const uint32_t count = module.global(imageType).operands[1] == spv::Dim3D ? 3 : 2;
    const Id divisor = out.element(coordinate, count);
    Words components;
    for (uint32_t i = 0; i < count; ++i)
        components.push_back(out.binary(spv::OpFDiv, out.element(coordinate, i), divisor));
    return out.construct(module.vectorType(module.floatType(), count), components);
}

// The operands are the image, the coordinate, a mask, and then what the mask lists, with any bias first.
void makeLevelExplicit(Rewriter& out, Words& operands, bool usesMipmaps) {
    Module& module = out.module();
    if (operands.size() == 2) operands.push_back(spv::ImageOperandsMaskNone);
    Id bias = 0;
    if ((operands[2] & spv::ImageOperandsBiasMask) != 0) {
        bias = operands[3];
        operands.erase(operands.begin() + 3);
        operands[2] &= ~spv::ImageOperandsBiasMask;
    }
    if (!usesMipmaps) {
        operands[2] |= spv::ImageOperandsLodMask;
        operands.insert(operands.begin() + 3, module.floatConstant(module.floatType(), 0));
        return;
    }
    const Id coordinate = operands[1];
    const Id type = out.typeOf(coordinate);
    const auto gradient = [&](const char* function) {
        const Id plain = out.callPerComponent(module.named(function), type, {coordinate});
        if (bias == 0) return plain;
        return out.binary(spv::OpVectorTimesScalar, plain, out.standard(GLSLstd450Exp2, module.floatType(), {bias}));
    };
    operands[2] |= spv::ImageOperandsGradMask;
    operands.insert(operands.begin() + 3, {gradient("kilnCoarseDx"), gradient("kilnCoarseDy")});
}

void lowerSample(Rewriter& out, Instruction sample, bool usesMipmaps) {
    if (sample.op == spv::OpImageSampleProjImplicitLod || sample.op == spv::OpImageSampleProjExplicitLod) {
        sample.operands[1] = projected(out, sample.operands[0], sample.operands[1]);
    }
    if (sample.op != spv::OpImageSampleProjExplicitLod) makeLevelExplicit(out, sample.operands, usesMipmaps);
    sample.op = spv::OpImageSampleExplicitLod;
    out.emit(std::move(sample));
}

// The callers go on, so that the other pixels of the quad keep their derivatives, but nothing they do is kept.
void lowerDiscard(Rewriter& out) {
    Module& module = out.module();
    out.call(module.named("kilnDiscard"), module.voidType(), {});
    out.returnZero();
}

}  // namespace

void lowerFragmentOperations(Module& module, bool usesMipmaps) {
    Rewriter::run(module, [&](Rewriter& out, const Instruction& instruction) {
        if (const char* function = derivativeFunction(instruction.op)) {
            return out.standFor(instruction,
                                out.callPerComponent(module.named(function), instruction.type, instruction.operands));
        }
        switch (instruction.op) {
            case spv::OpImageSampleImplicitLod:
            case spv::OpImageSampleProjImplicitLod:
            case spv::OpImageSampleProjExplicitLod: lowerSample(out, instruction, usesMipmaps); return true;
            case spv::OpKill: lowerDiscard(out); return true;
            case spv::OpImageQueryLod: fail("textureQueryLod is not supported");
            default: return false;
        }
    });
}

}  // namespace kiln::spirv
