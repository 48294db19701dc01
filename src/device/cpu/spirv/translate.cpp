#include <algorithm>

#include "device/cpu/ir/tabulate.h"
#include "device/cpu/spirv/layout.h"
#include "device/cpu/spirv/translator.h"
#include "device/embedded.h"

namespace kiln::cpu {
namespace spirv {
namespace {

using enum spv::Op;

const Module& libraryModule() {
    static const Module library(embedded::library_comp);
    return library;
}

void append(Scalars& to, const Scalars& more) {
    to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

Translator::Translator(const Module& kernel, const TextureStates& textures, ScratchVariables& scratchVariables)
    : kernel_{kernel, std::vector<Operand>(kernel.idBound())},
      library_{libraryModule(), std::vector<Operand>(libraryModule().idBound())},
      textures_(textures),
      scratchVariables_(scratchVariables) {}

Code Translator::run() {
    Code& code = builder_.code();
    code.workgroupSize = kernel_.module.workgroupSize();
    code.mayContract = !kernel_.module.forbidsContraction();
    code.keepsSignedZero = kernel_.module.keepsSignedZero();
    if (code.workgroupSize == 0 || code.workgroupSize % 64 != 0) {
        fail("a workgroup must be a multiple of 64 wide, one high and one deep");
    }

    Frame outermost{&kernel_};
    frame_ = &outermost;
    builder_.openFunction();
    for (const Id variable : module().globals()) declareGlobal(module().definition(variable));

    callInline(kernel_, module().entryPoint(), {});
    builder_.closeFunction({});
    frame_ = nullptr;
    tabulateLoops(builder_);
    return std::move(code);
}

Translator::Checkpoint Translator::checkpoint() const {
    return {builder_.checkpoint(), sharedFunctions_.size(), inlinedWork_};
}

void Translator::rollBack(const Checkpoint& checkpoint) {
    builder_.rollBack(checkpoint.builder);
    sharedFunctions_.resize(checkpoint.sharedFunctions);
    inlinedWork_ = checkpoint.inlinedWork;
}

Scalars Translator::zeros(Id type) {
    Scalars values;
    for (const Type scalar : module().scalarTypes(type)) values.push_back(builder_.constant(scalar, 0));
    return values;
}

Scalars Translator::scalars(Id id) {
    const Instruction& definition = module().definition(id);
    switch (definition.opcode) {
        case OpConstantTrue:
        case OpSpecConstantTrue: return {builder_.boolean(true)};
        case OpConstantFalse:
        case OpSpecConstantFalse:
        case OpConstantNull:
        case OpUndef: return zeros(definition.type);
        case OpConstant:
        case OpSpecConstant: {
            const Type type = module().type(definition.type).scalar;
            return {builder_.constant(type, definition[0] | (isWide(type) ? uint64_t{definition[1]} << 32 : 0))};
        }
        case OpConstantComposite:
        case OpSpecConstantComposite: {
            Scalars values;
            for (const Id part : definition.operands) append(values, scalars(part));
            return values;
        }
        case OpSpecConstantOp: fail("the CPU engine has no operations on specialisation constants");
        default: return operand(id).scalars;
    }
}

void Translator::declareGlobal(const Instruction& variable) {
    switch (variable[0]) {
        case spv::StorageClassPrivate: return declareVariable(variable);
        case spv::StorageClassInput:
            operand(variable.result).pointer =
                allocateSlots(module().type(variable.type).element, builtin(variable.result));
            return;
        case spv::StorageClassUniform:
        case spv::StorageClassStorageBuffer:
        case spv::StorageClassUniformConstant: return declareResource(variable);
        case spv::StorageClassWorkgroup: return declareShared(variable);
        case spv::StorageClassPushConstant: fail("the CPU engine has no push constants");
        default: fail("the CPU engine has no variables of SPIR-V storage class {}", variable[0]);
    }
}

void Translator::declareResource(const Instruction& variable) {
    const Id type = module().type(variable.type).element;
    const spv::Op typeKind = module().type(type).kind;
    const Decorations& own = module().decorations(variable.result);
    if (!own.binding || (typeKind != OpTypeStruct && typeKind != OpTypeSampledImage)) {
        fail("the CPU engine binds only single buffers, uniform blocks and combined samplers");
    }

    const Decorations& block = module().decorations(type);
    ResourceKind kind = ResourceKind::UniformBlock;
    if (typeKind == OpTypeSampledImage) {
        kind = ResourceKind::Texture;
    } else if (block.isBufferBlock || variable[0] == spv::StorageClassStorageBuffer) {
        const bool isReadOnly = own.isReadOnly || std::ranges::all_of(block.members, &MemberLayout::isReadOnly);
        kind = isReadOnly ? ResourceKind::ReadOnlyBuffer : ResourceKind::Buffer;
    }
    auto& resources = builder_.code().resources;
    operand(variable.result).pointer = {.space = kind == ResourceKind::Texture ? Space::Texture : Space::Buffer,
                                        .type = type,
                                        .resource = static_cast<uint32_t>(resources.size())};
    resources.push_back({kind, *own.binding});
}

void Translator::declareShared(const Instruction& variable) {
    const Id type = module().type(variable.type).element;
    const TypeInfo* innermost = &module().type(type);
    while (innermost->kind == OpTypeArray) innermost = &module().type(innermost->element);
    if (innermost->kind == OpTypeStruct || innermost->kind == OpTypeMatrix)
        fail("the CPU engine's shared memory holds only scalars, vectors and arrays of them");
    auto& resources = builder_.code().resources;
    operand(variable.result).pointer = {
        .space = Space::Buffer, .type = type, .resource = static_cast<uint32_t>(resources.size())};
    resources.push_back({ResourceKind::Buffer, UINT32_MAX, packedWords(module(), type)});
}

Scalars Translator::builtin(Id variable) {
    const auto get = [&](Builtin which) {
        return builder_.pure({Op::Builtin, Type::Int, {}, static_cast<uint64_t>(which)});
    };
    const Value local = get(Builtin::LocalIndex);
    const Value zero = builder_.integer(0);
    const spv::BuiltIn which = module().decorations(variable).builtin.value_or(spv::BuiltInMax);
    switch (which) {
        case spv::BuiltInLocalInvocationIndex: return {local};
        case spv::BuiltInLocalInvocationId: return {local, zero, zero};
        case spv::BuiltInSubgroupLocalInvocationId: return {get(Builtin::Lane)};
        case spv::BuiltInWorkgroupId: return {get(Builtin::GroupX), get(Builtin::GroupY), get(Builtin::GroupZ)};
        case spv::BuiltInNumWorkgroups:
            return {get(Builtin::GroupCountX), get(Builtin::GroupCountY), get(Builtin::GroupCountZ)};
        case spv::BuiltInGlobalInvocationId: {
            const Value size = builder_.integer(builder_.code().workgroupSize);
            const Value first = builder_.apply(Op::Multiply, get(Builtin::GroupX), size);
            return {builder_.apply(Op::Add, first, local), get(Builtin::GroupY), get(Builtin::GroupZ)};
        }
        default: fail("the CPU engine does not have SPIR-V built-in {}", static_cast<unsigned>(which));
    }
}

void Translator::execute(const Instruction& instruction) {
    const auto define = [&](Scalars values) { operand(instruction.result).scalars = std::move(values); };
    switch (instruction.opcode) {
        case OpNop:
        case OpUndef: return;
        case OpVariable: return declareVariable(instruction);
        case OpAccessChain:
        case OpInBoundsAccessChain: operand(instruction.result).pointer = accessChain(instruction); return;
        case OpLoad: return define(load(operand(instruction[0]).pointer));
        case OpStore: return storeFrom(operand(instruction[0]).pointer, instruction[1]);
        case OpCopyMemory: return store(operand(instruction[0]).pointer, load(operand(instruction[1]).pointer));
        case OpCopyObject:
            operand(instruction.result) = {scalars(instruction[0]), operand(instruction[0]).pointer};
            return;
        case OpArrayLength: return define({arrayLength(instruction)});
        case OpExtInst: return define(extended(instruction));
        case OpFunctionCall: {
            std::vector<Operand> arguments;
            for (const Id id : instruction.operands.subspan(1)) arguments.push_back({scalars(id), operand(id).pointer});
            return define(call(*frame_->unit, module().function(instruction[0]), arguments));
        }
        case OpControlBarrier: builder_.pinned({Op::Barrier}); return;
        // One thread runs the whole of a workgroup, in order.
        case OpMemoryBarrier: return;
        default: break;
    }
    for (const auto family : {&Translator::rearrange, &Translator::acrossLanes, &Translator::atomic,
                              &Translator::textureOperation, &Translator::arithmetic}) {
        if (auto values = (this->*family)(instruction)) return define(std::move(*values));
    }
    fail("the CPU engine does not have SPIR-V instruction {}", static_cast<unsigned>(instruction.opcode));
}

std::optional<Scalars> Translator::rearrange(const Instruction& instruction) {
    const auto offsetOf = [&](Id composite, std::span<const uint32_t> path) {
        std::pair<Id, uint32_t> place = {module().definition(composite).type, 0};
        for (const uint32_t index : path) {
            const auto [type, before] = module().part(place.first, index);
            place = {type, place.second + before};
        }
        return place.second;
    };
    const auto isComponent = [&](Id index, uint32_t component) {
        return builder_.apply(Op::Equal, scalar(index), builder_.constant(builder_.typeOf(scalar(index)), component));
    };

    Scalars result;
    switch (instruction.opcode) {
        case OpCompositeConstruct:
            for (const Id part : instruction.operands) append(result, scalars(part));
            return result;
        case OpCompositeExtract: {
            const Scalars whole = scalars(instruction[0]);
            const auto first = whole.begin() + offsetOf(instruction[0], instruction.operands.subspan(1));
            return Scalars(first, first + module().type(instruction.type).scalarCount);
        }
        case OpCompositeInsert:
            result = scalars(instruction[1]);
            std::ranges::copy(scalars(instruction[0]),
                              result.begin() + offsetOf(instruction[1], instruction.operands.subspan(2)));
            return result;
        case OpVectorShuffle: {
            Scalars both = scalars(instruction[0]);
            append(both, scalars(instruction[1]));
            for (const uint32_t index : instruction.operands.subspan(2)) {
                result.push_back(both[index < both.size() ? index : 0]);
            }
            return result;
        }
        case OpVectorExtractDynamic:
            result = scalars(instruction[0]);
            for (uint32_t index = 1; index < result.size(); ++index) {
                result[0] = builder_.apply(Op::Select, isComponent(instruction[1], index), result[index], result[0]);
            }
            return Scalars{result[0]};
        case OpVectorInsertDynamic:
            result = scalars(instruction[0]);
            for (uint32_t index = 0; index < result.size(); ++index) {
                const Value isChosen = isComponent(instruction[2], index);
                result[index] = builder_.apply(Op::Select, isChosen, scalar(instruction[1]), result[index]);
            }
            return result;
        default: return std::nullopt;
    }
}

std::optional<Scalars> Translator::acrossLanes(const Instruction& instruction) {
    const auto any = [&](Value value) { return builder_.pinned({Op::Any, Type::Bool, {value}}); };
    const auto shuffle = [&](uint64_t sources) {
        Scalars values = scalars(instruction[1]);
        for (Value& value : values) value = builder_.pure({Op::QuadShuffle, builder_.typeOf(value), {value}, sources});
        return values;
    };
    const auto quadOperand = [&] {
        const auto bits = builder_.constantBits(scalar(instruction[2]));
        if (!bits) fail("the CPU engine needs a constant lane in a quad operation");
        return *bits & 3;
    };
    constexpr uint64_t eachLane = 0b01'01'01'01;
    constexpr uint64_t ownLane = 0b11'10'01'00;
    switch (instruction.opcode) {
        case OpGroupNonUniformElect: return Scalars{builder_.pinned({Op::Elect, Type::Bool})};
        case OpGroupNonUniformAny: return Scalars{any(scalar(instruction[1]))};
        case OpGroupNonUniformAll:
            return Scalars{builder_.apply(Op::Not, any(builder_.apply(Op::Not, scalar(instruction[1]))))};
        case OpGroupNonUniformBallot: {
            const Value bits = builder_.pinned({Op::Ballot, Type::Long, {scalar(instruction[1])}});
            return Scalars{builder_.pure({Op::LowWord, Type::Int, {bits}}),
                           builder_.pure({Op::HighWord, Type::Int, {bits}}), builder_.integer(0), builder_.integer(0)};
        }
        case OpGroupNonUniformQuadBroadcast: return shuffle(quadOperand() * eachLane);
        case OpGroupNonUniformQuadSwap: return shuffle(ownLane ^ (quadOperand() + 1) * eachLane);
        default: return std::nullopt;
    }
}

}  // namespace spirv

Code translate(const spirv::Module& module, const TextureStates& textures) {
    spirv::ScratchVariables scratchVariables;
    for (;;) {
        const size_t known = scratchVariables.size();
        Code code = spirv::Translator(module, textures, scratchVariables).run();
        if (scratchVariables.size() == known) return code;
    }
}

}  // namespace kiln::cpu
