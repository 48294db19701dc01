#include "program/sample_uniforms.h"

#include <algorithm>

#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln {
namespace {

using spirv::Id;
using spirv::Instruction;

std::optional<Instruction> findVariable(const spirv::Module& module,
                                        const std::function<bool(const Instruction&)>& test) {
    const auto found = std::ranges::find_if(
        module.globals(), [&](const Instruction& global) { return global.op == spv::OpVariable && test(global); });
    return found == module.globals().end() ? std::nullopt : std::optional(*found);
}

std::optional<Instruction> findUniformBlock(const spirv::Module& module) {
    return findVariable(module,
                        [](const Instruction& variable) { return variable.operands[0] == spv::StorageClassUniform; });
}

bool reachesInto(const Instruction& instruction, Id variable) {
    return instruction.op == spv::OpAccessChain && instruction.operands[0] == variable;
}

// A buffer of the old kind keeps the storage class Uniform, so no pointer into it changes its type.
Id declareArrayOfBlocks(spirv::Module& module, const Instruction& block, uint32_t stride) {
    const Id element = module.pointeeOf(block.type);
    const Id array = module.newId();
    const Id buffer = module.newId();
    const Id variable = module.newId();
    module.addGlobal({spv::OpTypeRuntimeArray, 0, array, {element}});
    module.addGlobal({spv::OpTypeStruct, 0, buffer, {array}});
    const Id pointer = module.intern(spv::OpTypePointer, 0, {spv::StorageClassUniform, buffer});
    module.addGlobal({spv::OpVariable, pointer, variable, {spv::StorageClassUniform}});
    for (Instruction& decoration : module.decorations) {
        Id& target = decoration.operands[0];
        if (decoration.op != spv::OpDecorate) continue;
        if (target == block.result) target = variable;
        if (target == element) decoration.operands = {buffer, spv::DecorationBufferBlock};
    }
    module.decorate(array, spv::DecorationArrayStride, {stride});
    module.decorations.push_back({spv::OpMemberDecorate, 0, 0, {buffer, 0, spv::DecorationOffset, 0}});
    module.decorations.push_back({spv::OpMemberDecorate, 0, 0, {buffer, 0, spv::DecorationNonWritable}});
    // The old variable stays, as a number that nothing reads.
    module.replaceGlobal({spv::OpUndef, element, block.result, {}});
    return variable;
}

}  // namespace

uint32_t uniformStrideOf(const Pass& pass) {
    // The alignment of a vector of doubles.
    return divideRoundingUp(pass.uniformBytes, 32U) * 32;
}

Pass withUniformsPerSample(Pass pass, int rows) {
    spirv::Module module(pass.spirv);
    const Instruction block = findUniformBlock(module).value();
    const Instruction position =
        findVariable(module, [&](const Instruction& variable) {
            return module.decoration(variable.result, spv::DecorationBuiltIn) == spv::BuiltInFragCoord;
        }).value();
    const Id blocks = declareArrayOfBlocks(module, block, uniformStrideOf(pass));
    spirv::Rewriter::run(module, [&](spirv::Rewriter& out, const Instruction& instruction) {
        if (!reachesInto(instruction, block.result)) return false;
        const Id place = out.value(spv::OpLoad, module.pointeeOf(position.type), {position.result});
        const auto along = [&](uint32_t axis) {
            return out.value(spv::OpConvertFToU, module.uintType(), {out.element(place, axis)});
        };
        const Id row = out.binary(spv::OpUMod, along(1), module.uintConstant(rows));
        const Id rowStart = out.binary(spv::OpIMul, row, module.uintConstant(soundBlockWidth));
        spirv::Words path = {blocks, module.uintConstant(0), out.binary(spv::OpIAdd, rowStart, along(0))};
        path.insert(path.end(), instruction.operands.begin() + 1, instruction.operands.end());
        out.emit({spv::OpAccessChain, instruction.type, instruction.result, path});
        return true;
    });
    pass.spirv = module.words();
    return pass;
}

std::vector<std::string> parametersReadBy(const Pass& pass) {
    spirv::Module module(pass.spirv);
    spirv::removeUnusedFunctions(module);
    const std::optional<Instruction> block = findUniformBlock(module);
    if (!block) return {};
    std::set<uint32_t> members;
    for (const spirv::Function& function : module.functions) {
        for (const Instruction& instruction : function) {
            if (reachesInto(instruction, block->result))
                members.insert(static_cast<uint32_t>(module.constantValue(instruction.operands[1]).value()));
        }
    }
    std::set<std::string> read;
    for (const uint32_t member : members) read.insert(module.memberName(module.pointeeOf(block->type), member));
    std::vector<std::string> names;
    for (const Uniform& uniform : pass.uniforms) {
        const auto* parameter = std::get_if<ParameterName>(&uniform.feed);
        if (parameter && read.contains(uniform.name.substr(0, uniform.name.find_first_of(".["))))
            names.push_back(parameter->name);
    }
    return names;
}

}  // namespace kiln
