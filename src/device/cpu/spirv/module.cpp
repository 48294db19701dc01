#include "device/cpu/spirv/module.h"

#include <algorithm>
#include <utility>

#include "core/diagnostic.h"
#include "program/spirv/call_graph.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

bool isPerInvocation(uint32_t storage) {
    return storage == spv::StorageClassPrivate || storage == spv::StorageClassInput;
}

std::vector<Id> targetsOf(const Instruction& terminator) {
    if (terminator.opcode == OpBranch) return {terminator[0]};
    if (terminator.opcode == OpBranchConditional) return {terminator[1], terminator[2]};
    std::vector<Id> targets;
    for (size_t index = 1; terminator.opcode == OpSwitch && index < terminator.operands.size(); index += 2) {
        targets.push_back(terminator[index]);
    }
    return targets;
}

}  // namespace

Module::Module(std::span<const uint32_t> words) : parsed_(words), definitions_(parsed_.newId()) {
    const auto define = [&](const kiln::spirv::Instruction& parsed) {
        return definitions_.at(parsed.result) = {parsed.op, parsed.type, parsed.result, parsed.operands};
    };
    for (const auto* section : {&std::as_const(parsed_).header, &std::as_const(parsed_).entry,
                                &std::as_const(parsed_).decorations, &parsed_.globals()}) {
        for (const auto& instruction : *section) readGlobal(define(instruction));
    }
    for (const kiln::spirv::Function& instructions : parsed_.functions) {
        const Id id = instructions.front().result;
        Function& function = functions_[id];
        function.name = parsed_.nameOf(id);
        function.returnType = instructions.front().type;
        functionsByName_[function.name] = id;
        Block* block = nullptr;
        for (const auto& instruction : instructions) readInFunction(define(instruction), function, block);
    }
    const bool isWhole = !parsed_.functions.empty() && parsed_.functions.back().back().op == OpFunctionEnd;
    if (!isWhole || !functions_.contains(entryPoint_)) fail("the kernel is not a whole SPIR-V module");
    for (const kiln::spirv::CallGraphNode& node : callGraphOf(parsed_)) {
        Function& caller = functions_[parsed_.functions[node.function].front().result];
        for (const Id callee : caller.callees) caller.reachesBarrier |= function(callee).reachesBarrier;
    }
}

void Module::readGlobal(const Instruction& instruction) {
    switch (instruction.opcode) {
        case OpEntryPoint:
            if (instruction[0] != spv::ExecutionModelGLCompute) {
                fail("the CPU engine runs only compute kernels");
            }
            entryPoint_ = instruction[1];
            break;
        case OpExecutionMode:
            if (instruction[1] == spv::ExecutionModeSignedZeroInfNanPreserve) keepsSignedZero_ = true;
            if (instruction[1] == spv::ExecutionModeLocalSize) {
                workgroupSize_ = instruction[3] == 1 && instruction[4] == 1 ? instruction[2] : 0;
            }
            break;
        case OpDecorate:
        case OpMemberDecorate: readDecoration(instruction); break;
        case OpVariable: globals_.push_back(instruction.result); break;
        default:
            if (instruction.opcode >= OpTypeVoid && instruction.opcode <= OpTypeFunction) readType(instruction);
    }
}

void Module::readDecoration(const Instruction& instruction) {
    Decorations& target = decorations_[instruction[0]];
    if (instruction.opcode == OpMemberDecorate) {
        target.members.resize(std::max<size_t>(target.members.size(), instruction[1] + size_t{1}));
        MemberLayout& member = target.members[instruction[1]];
        switch (instruction[2]) {
            case spv::DecorationOffset: member.offset = instruction[3]; break;
            case spv::DecorationMatrixStride: member.matrixStride = instruction[3]; break;
            case spv::DecorationRowMajor: member.isRowMajor = true; break;
            case spv::DecorationNonWritable: member.isReadOnly = true; break;
            default: break;
        }
        return;
    }
    switch (instruction[1]) {
        case spv::DecorationBinding: target.binding = instruction[2]; break;
        case spv::DecorationBuiltIn: target.builtin = static_cast<spv::BuiltIn>(instruction[2]); break;
        case spv::DecorationArrayStride: target.arrayStride = instruction[2]; break;
        case spv::DecorationBufferBlock: target.isBufferBlock = true; break;
        case spv::DecorationNonWritable: target.isReadOnly = true; break;
        case spv::DecorationNoContraction: forbidsContraction_ = true; break;
        case spv::DecorationDescriptorSet:
            if (instruction[2] != 0) fail("the CPU engine has only descriptor set 0");
            break;
        default: break;
    }
}

void Module::readType(const Instruction& instruction) {
    TypeInfo info{instruction.opcode};
    switch (instruction.opcode) {
        case OpTypeBool: info.scalar = Type::Bool; break;
        case OpTypeInt:
            if (instruction[0] < 32) fail("the CPU engine has no {}-bit integers", instruction[0]);
            info.scalar = instruction[0] == 32 ? Type::Int : Type::Long;
            break;
        case OpTypeFloat:
            if (instruction[0] < 32) fail("the CPU engine has no {}-bit floats", instruction[0]);
            info.scalar = instruction[0] == 32 ? Type::Float : Type::Double;

            break;
        case OpTypeVector:
        case OpTypeMatrix:
        case OpTypeArray:
            info.element = instruction[0];
            info.length = instruction.opcode == OpTypeArray ? definition(instruction[1])[0] : instruction[1];
            info.scalar = type(info.element).scalar;
            info.scalarCount = info.length * type(info.element).scalarCount;
            info.hasWideScalars = type(info.element).hasWideScalars;
            break;
        case OpTypeRuntimeArray: info.element = instruction[0]; break;
        case OpTypePointer: info.element = instruction[1]; break;
        case OpTypeStruct:
            for (const Id member : instruction.operands) {
                info.members.push_back(member);
                info.scalarCount += type(member).scalarCount;
                info.hasWideScalars |= type(member).hasWideScalars;
            }
            break;
        case OpTypeImage:
            info.dimension = static_cast<spv::Dim>(instruction[1]);
            if (info.dimension < spv::Dim2D || info.dimension > spv::DimCube || instruction[2] == 1 ||
                instruction[3] != 0 || instruction[4] != 0 || instruction[5] == 2 ||
                type(instruction[0]).scalar != Type::Float) {
                fail("the CPU engine has only sampler2D, sampler3D and samplerCube");
            }
            break;
        case OpTypeSampledImage: info.dimension = type(instruction[0]).dimension; break;
        default: break;
    }
    if (info.scalar != Type::None && info.element == 0) info.scalarCount = 1;
    info.hasWideScalars |= isWide(info.scalar);
    info.scalarCount = std::min<uint64_t>(info.scalarCount, UINT32_MAX);
    types_[instruction.result] = std::move(info);
}

void Module::readInFunction(const Instruction& instruction, Function& function, Block*& block) {
    switch (instruction.opcode) {
        case OpFunction: function.staysOutOfLine = (instruction[0] & spv::FunctionControlDontInlineMask) != 0; return;
        case OpFunctionEnd:
        case OpLine:
        case OpNoLine: return;
        case OpFunctionParameter: function.parameters.push_back(instruction); return;
        case OpLabel:
            block = &blocks_[instruction.result];
            if (function.firstBlock == 0) function.firstBlock = instruction.result;
            return;
        default: break;
    }
    if (block == nullptr) fail("the kernel has a SPIR-V instruction outside any block");
    switch (instruction.opcode) {
        case OpPhi:
            block->phis.push_back(instruction);
            function.phis.push_back(instruction);
            return;
        case OpLoopMerge: block->continueTarget = instruction[1]; [[fallthrough]];
        case OpSelectionMerge: block->merge = instruction[0]; return;
        case OpFunctionCall:
            function.callees.insert(instruction[0]);
            ++functions_[instruction[0]].callSites;
            break;
        case OpControlBarrier: function.reachesBarrier = true; break;
        default: break;
    }
    if (instruction.opcode >= OpBranch && instruction.opcode <= OpUnreachable) {
        block->terminator = instruction;
        for (const Id target : targetsOf(instruction)) ++predecessors_[target];
        return;
    }
    block->body.push_back(instruction);
    // A literal mistaken for a variable only makes the set larger than it need be.
    for (const uint32_t word : instruction.operands) {
        if (word < idBound() && definitions_[word].opcode == OpVariable && isPerInvocation(definitions_[word][0])) {
            function.privates.insert(word);
        }
    }
}

const Decorations& Module::decorations(Id id) const {
    static const Decorations none;
    const auto found = decorations_.find(id);
    return found == decorations_.end() ? none : found->second;
}

std::vector<Type> Module::scalarTypes(Id typeId) const {
    const TypeInfo& info = type(typeId);
    if (info.scalarCount > maxScalarsInValue) {
        fail("the CPU engine cannot copy a value of more than {} numbers at once", maxScalarsInValue);
    }
    std::vector<Type> types;
    if (info.scalar != Type::None) {
        types.assign(info.scalarCount, info.scalar);
        return types;
    }
    for (uint32_t index = 0; types.size() < info.scalarCount; ++index) {
        const std::vector<Type> inner = scalarTypes(part(typeId, index).first);
        types.insert(types.end(), inner.begin(), inner.end());
    }
    return types;
}

std::pair<Id, uint32_t> Module::part(Id typeId, uint32_t index) const {
    const TypeInfo& info = type(typeId);
    if (info.kind != OpTypeStruct) {
        return {info.element, std::min(index, info.length - 1) * type(info.element).scalarCount};
    }
    uint32_t before = 0;
    for (uint32_t member = 0; member < index; ++member) before += type(info.members.at(member)).scalarCount;
    return {info.members.at(index), before};
}

std::set<Id> Module::privatesReachedFrom(const Function& start) const {
    std::set<Id> privates;
    std::set<Id> seen;
    for (std::vector pending = {&start}; !pending.empty();) {
        const Function& next = *pending.back();
        pending.pop_back();
        privates.insert(next.privates.begin(), next.privates.end());
        for (const Id callee : next.callees) {
            if (seen.insert(callee).second) pending.push_back(&function(callee));
        }
    }
    return privates;
}

}  // namespace kiln::cpu::spirv
