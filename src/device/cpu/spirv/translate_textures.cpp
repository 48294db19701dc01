#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

// The ids of the optional operands, or 0.
struct ImageOperands {
    Id lod = 0;
    Id gradientX = 0;
    Id gradientY = 0;
    Id offset = 0;
};

ImageOperands readImageOperands(const Instruction& instruction, size_t position) {
    ImageOperands operands;
    if (position >= instruction.operands.size()) return operands;
    uint32_t mask = instruction[position++];
    const auto take = [&](spv::ImageOperandsMask bit) {
        const bool isSet = (mask & static_cast<uint32_t>(bit)) != 0;
        mask &= ~static_cast<uint32_t>(bit);
        return isSet;
    };
    if (take(spv::ImageOperandsLodMask)) operands.lod = instruction[position++];
    if (take(spv::ImageOperandsGradMask)) {
        operands.gradientX = instruction[position++];
        operands.gradientY = instruction[position++];
    }
    if (take(spv::ImageOperandsConstOffsetMask) || take(spv::ImageOperandsOffsetMask)) {
        operands.offset = instruction[position];
    }
    if (mask != 0) fail("the CPU engine does not have SPIR-V image operands {:#x}", mask);
    return operands;
}

}  // namespace

// The work is done by program/library/sampling.glsl, where every coordinate has three components.
std::optional<Scalars> Translator::textureOperation(const Instruction& instruction) {
    switch (instruction.opcode) {
        case OpImage: return scalars(instruction[0]);
        case OpImageQueryLevels: return callLibrary("levelCount", {scalars(instruction[0])});
        case OpImageQuerySizeLod: {
            Scalars size = callLibrary("levelSize", {scalars(instruction[0]), scalars(instruction[1])});
            size.resize(module().type(instruction.type).scalarCount);
            return size;
        }
        case OpImageSampleExplicitLod:
        case OpImageSampleProjExplicitLod:
        case OpImageFetch:
        case OpImageGather: break;
        default: return std::nullopt;
    }

    const spv::Dim dimension = module().typeOfValue(instruction[0]).dimension;
    const size_t axes = dimension == spv::Dim2D ? 2 : 3;
    const std::string shape = dimension == spv::Dim2D ? "Flat" : dimension == spv::DimCube ? "Cube" : "Volume";
    const auto widened = [&](Scalars values) {
        values.resize(axes);
        values.resize(3, builder_.constant(builder_.typeOf(values[0]), 0));
        return values;
    };

    const Scalars texture = scalars(instruction[0]);
    Scalars place = scalars(instruction[1]);
    if (instruction.opcode == OpImageSampleProjExplicitLod) {
        for (size_t axis = 0; axis < axes; ++axis)
            place[axis] = builder_.apply(Op::Divide, place[axis], place.at(axes));
    }
    place = widened(place);
    const ImageOperands operands = readImageOperands(instruction, instruction.opcode == OpImageGather ? 3 : 2);
    const Scalars offset = operands.offset != 0 ? widened(scalars(operands.offset)) : Scalars(3, builder_.integer(0));

    if (instruction.opcode == OpImageFetch) {
        return callLibrary("fetch",
                           {texture, place, {operands.lod != 0 ? scalar(operands.lod) : builder_.integer(0)}, offset});
    }
    if (instruction.opcode == OpImageGather) {
        return callLibrary("gather" + shape, {texture, place, scalars(instruction[2]), offset});
    }
    const Scalars lod =
        operands.lod != 0
            ? scalars(operands.lod)
            : callLibrary(dimension == spv::DimCube ? "cubeLod" : "gridLod",
                          {texture, place, widened(scalars(operands.gradientX)), widened(scalars(operands.gradientY))});
    return callLibrary("sample" + shape, {texture, place, lod, offset});
}

// The functions that library/intrinsics.glsl leaves to the translator.
std::optional<Scalars> Translator::libraryIntrinsic(const Function& function, const std::vector<Operand>& arguments) {
    const bool isState = function.name == "stateOf";
    if (!isState && function.name != "wordOf" && function.name != "fourWordsOf") return std::nullopt;

    const uint32_t resource = builder_[arguments[0].scalars[0]].resource;
    if (isState) {
        const auto found = textures_.find(builder_.code().resources[resource].slot);
        const auto [format, sampler] = found == textures_.end() ? TextureState() : found->second;
        const auto number = [&](auto enumerator) { return builder_.integer(static_cast<uint32_t>(enumerator)); };
        return Scalars{number(format), number(sampler.filter), number(sampler.mips), number(sampler.wrapS),
                       number(sampler.wrapT)};
    }
    const size_t count = function.name == "wordOf" ? 1 : 4;
    return loadWords(resource, arguments[1].scalars[0], {0, 1, 2, 3}, std::vector(count, Type::Int));
}

}  // namespace kiln::cpu::spirv
