#include "device/cpu/spirv/module.h"

#include <algorithm>

#include "core/diagnostic.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

constexpr size_t headerWords = 5;
// The specification's own limit.
constexpr uint32_t maxIdBound = 4'194'303;

[[noreturn]] void failMalformed() {
    fail("the kernel is not valid SPIR-V");
}

Instruction takeInstruction(std::span<const uint32_t>& words) {
    const size_t length = words[0] >> spv::WordCountShift;
    Instruction instruction{static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(instruction.opcode, &hasResult, &hasType);
    const size_t leading = 1 + (hasType ? 1 : 0) + (hasResult ? 1 : 0);
    if (length < leading || length > words.size()) failMalformed();
    if (hasType) instruction.type = words[1];
    if (hasResult) instruction.result = words[leading - 1];
    instruction.operands = words.subspan(leading, length - leading);
    words = words.subspan(length);
    return instruction;
}

bool isPerInvocation(spv::StorageClass storage) {
    return storage == spv::StorageClass::Private || storage == spv::StorageClass::Input;
}

// glslang follows a function's name with its parameter types, as in "sine(f1;".
std::string plainName(std::span<const uint32_t> words) {
    const std::string_view text(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return std::string(text.substr(0, std::min(text.find('\0'), text.find('('))));
}

}  // namespace

uint32_t Instruction::operator[](size_t index) const {
    if (index >= operands.size()) failMalformed();
    return operands[index];
}

Module::Module(std::span<const uint32_t> words) {
    if (words.size() < headerWords || words[0] != spv::MagicNumber || words[3] > maxIdBound) failMalformed();
    definitions_.resize(words[3]);
    Function* function = nullptr;
    Block* block = nullptr;
    for (words = words.subspan(headerWords); !words.empty();) {
        const Instruction instruction = takeInstruction(words);
        if (instruction.result >= idBound()) failMalformed();
        if (instruction.result != 0) definitions_[instruction.result] = instruction;
        if (instruction.opcode == OpFunction) {
            function = &functions_[instruction.result];
            function->name = names_[instruction.result];
            function->returnType = instruction.type;
            functionsByName_[function->name] = instruction.result;
        } else if (instruction.opcode == OpFunctionEnd) {
            function = nullptr;
        } else if (function != nullptr) {
            readInFunction(instruction, *function, block);
        } else {
            readGlobal(instruction);
        }
    }
    if (function != nullptr || !functions_.contains(entryPoint_)) failMalformed();
}

void Module::readGlobal(const Instruction& instruction) {
    switch (instruction.opcode) {
        case OpEntryPoint:
            if (spv::ExecutionModel{instruction[0]} != spv::ExecutionModel::GLCompute) {
                fail("the CPU engine runs only compute kernels");
            }
            entryPoint_ = instruction[1];
            break;
        case OpExecutionMode:
            if (spv::ExecutionMode{instruction[1]} == spv::ExecutionMode::LocalSize) {
                workgroupSize_ = instruction[3] == 1 && instruction[4] == 1 ? instruction[2] : 0;
            }
            break;
        case OpName: {
            const Id target = instruction[0];
            names_[target] = plainName(instruction.operands.subspan(1));
            break;
        }
        case OpDecorate:
        case OpMemberDecorate: readDecoration(instruction); break;
        case OpVariable: globals_.push_back(instruction.result); break;
        default:
            if (instruction.opcode >= OpTypeVoid && instruction.opcode <= OpTypeFunction) readType(instruction);
    }
}

void Module::readDecoration(const Instruction& instruction) {
    using enum spv::Decoration;
    Decorations& target = decorations_[instruction[0]];
    if (instruction.opcode == OpMemberDecorate) {
        target.members.resize(std::max<size_t>(target.members.size(), instruction[1] + size_t{1}));
        MemberLayout& member = target.members[instruction[1]];
        switch (spv::Decoration{instruction[2]}) {
            case Offset: member.offset = instruction[3]; break;
            case MatrixStride: member.matrixStride = instruction[3]; break;
            case RowMajor: member.isRowMajor = true; break;
            case NonWritable: member.isReadOnly = true; break;
            default: break;
        }
        return;
    }
    switch (spv::Decoration{instruction[1]}) {
        case Binding: target.binding = instruction[2]; break;
        case BuiltIn: target.builtin = spv::BuiltIn{instruction[2]}; break;
        case ArrayStride: target.arrayStride = instruction[2]; break;
        case BufferBlock: target.isBufferBlock = true; break;
        case NonWritable: target.isReadOnly = true; break;
        case NoContraction: forbidsContraction_ = true; break;
        case DescriptorSet:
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
            info.dimension = spv::Dim{instruction[1]};
            if (info.dimension < spv::Dim::Dim2D || info.dimension > spv::Dim::Cube || instruction[2] == 1 ||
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
        case OpLine:
        case OpNoLine: return;
        case OpFunctionParameter: function.parameters.push_back(instruction); return;
        case OpLabel:
            block = &blocks_[instruction.result];
            if (function.firstBlock == 0) function.firstBlock = instruction.result;
            return;
        default: break;
    }
    if (block == nullptr) failMalformed();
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
        default: break;
    }
    if (instruction.opcode >= OpBranch && instruction.opcode <= OpUnreachable) {
        block->terminator = instruction;
        return;
    }
    block->body.push_back(instruction);
    // A literal mistaken for a variable only makes the set larger than it need be.
    for (const uint32_t word : instruction.operands) {
        if (word < idBound() && definitions_[word].opcode == OpVariable &&
            isPerInvocation(spv::StorageClass{definitions_[word][0]})) {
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
