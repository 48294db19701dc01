#include <algorithm>

#include "device/cpu/spirv/layout.h"
#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

// An access with an unknown index becomes selects among registers, up to this many. Beyond, memory is quicker.
constexpr uint64_t maxSelects = 16;

constexpr uint64_t maxScratchWords = 1 << 18;

}  // namespace

Pointer Translator::allocateSlots(Id type, const Scalars& contents) {
    Pointer pointer{.space = Space::Slots,
                    .type = type,
                    .start = static_cast<uint32_t>(slots_.size()),
                    .extent = static_cast<uint32_t>(contents.size())};
    slots_.insert(slots_.end(), contents.begin(), contents.end());
    return pointer;
}

// In scratch memory, the high words of wide scalars follow the whole of the rest of their variable.
void Translator::declareVariable(const Instruction& variable) {
    const Id type = module().type(variable.type).element;
    const TypeInfo& info = module().type(type);
    const bool isOwn = frame_->unit == &kernel_;
    Pointer& pointer = operand(variable.result).pointer;

    // A variable stays where this translation first put it, even if the next one is to move it.
    const auto [place, isNew] = scratchStarts_.try_emplace(isOwn ? variable.result : 0, noValue);
    if (isNew && isOwn && (info.scalarCount > maxScalarsInValue || scratchVariables_.contains(variable.result))) {
        uint32_t& used = builder_.code().scratchWords;
        const uint64_t words = info.scalarCount * (info.hasWideScalars ? 2 : 1);
        if (used + words > maxScratchWords) {
            fail("the shader's arrays need more than the {} KiB that each invocation may have", maxScratchWords / 256);
        }
        place->second = used;
        used += words;
    }
    if (place->second == noValue) {
        pointer = allocateSlots(type, zeros(type));
    } else {
        pointer = {.space = Space::Scratch,
                   .type = type,
                   .start = place->second,
                   .extent = static_cast<uint32_t>(info.scalarCount)};
    }
    pointer.variable = isOwn ? variable.result : 0;
    if (variable.operands.size() > 1) storeFrom(pointer, variable[1]);
}

Pointer Translator::accessChain(const Instruction& instruction) {
    Pointer pointer = operand(instruction[0]).pointer;
    for (const Id index : instruction.operands.subspan(1)) stepInto(pointer, scalar(index));
    return pointer;
}

void Translator::stepInto(Pointer& pointer, Value index) {
    const TypeInfo& info = module().type(pointer.type);
    index = builder_.convert(Op::Convert, Type::Int, index);
    const bool inBuffer = pointer.space == Space::Buffer;
    if (info.kind == OpTypeStruct) {
        const uint64_t member = builder_.constantBits(index).value();
        const auto [type, before] = module().part(pointer.type, member);
        if (inBuffer) pointer.layout = module().decorations(pointer.type).members.at(member);
        pointer.offset += inBuffer ? pointer.layout.offset / 4 : before;
        pointer.type = type;
        return;
    }

    const uint32_t stride =
        inBuffer ? strideInBuffer(module(), pointer.type, pointer.layout) : module().type(info.element).scalarCount;
    pointer.type = info.element;
    // The end of a runtime array is the end of its buffer, which every access checks.
    if (info.kind != OpTypeRuntimeArray) {
        index = builder_.apply(Op::UnsignedMin, index, builder_.integer(info.length - 1));
    }
    if (const auto known = builder_.constantBits(index)) {
        pointer.offset += *known * stride;
        return;
    }
    const Value step = builder_.apply(Op::Multiply, index, builder_.integer(stride));
    pointer.dynamicOffset = builder_.apply(Op::Add, dynamicOffset(pointer), step);
    pointer.dynamicSteps.emplace_back(info.length, stride);
}

Value Translator::dynamicOffset(const Pointer& pointer) {
    return pointer.dynamicOffset == noValue ? builder_.integer(0) : pointer.dynamicOffset;
}

Scalars Translator::load(const Pointer& pointer) {
    switch (pointer.space) {
        case Space::Texture:
            return {builder_.pure({.op = Op::Texture, .type = Type::Int, .resource = pointer.resource})};
        case Space::Buffer: return loadBuffer(pointer);
        case Space::Scratch: break;
        default: return loadSlots(pointer);
    }
    const auto loadWord = [&](Type type, uint32_t word) {
        return builder_.pinned({Op::ScratchLoad, type, {dynamicOffset(pointer)}, word});
    };
    Scalars values;
    for (const Type type : module().scalarTypes(pointer.type)) {
        const uint32_t word = pointer.start + pointer.offset + values.size();
        const Value low = loadWord(type == Type::Float ? Type::Float : Type::Int, word);
        const Value high = isWide(type) ? loadWord(Type::Int, word + pointer.extent) : noValue;
        values.push_back(fromWords(builder_, type, low, high));
    }
    return values;
}

void Translator::store(const Pointer& pointer, const Scalars& values) {
    if (pointer.space == Space::Buffer) return storeBuffer(pointer, values);
    if (pointer.space != Space::Scratch) return storeSlots(pointer, values);
    for (size_t index = 0; index < values.size(); ++index) {
        uint32_t word = pointer.start + pointer.offset + index;
        for (const Value contents : toWords(builder_, values[index])) {
            builder_.pinned({Op::ScratchStore, Type::None, {dynamicOffset(pointer), contents}, word});
            word += pointer.extent;
        }
    }
}

void Translator::storeFrom(const Pointer& pointer, Id value) {
    const TypeInfo& info = module().type(pointer.type);
    const bool clearsVariable =
        module().definition(value).opcode == OpConstantNull && info.scalarCount == pointer.extent;
    if (pointer.space != Space::Scratch || !clearsVariable) return store(pointer, scalars(value));
    builder_.pinned(
        {.op = Op::ScratchClear, .immediate = pointer.start, .count = pointer.extent * (info.hasWideScalars ? 2 : 1)});
}

// Every value that the dynamic offset can have. With too many, the variable is marked for scratch memory, and what
// this translation makes of the access no longer matters.
std::optional<std::vector<uint32_t>> Translator::candidateOffsets(const Pointer& pointer) {
    uint64_t selects = module().type(pointer.type).scalarCount;
    for (const auto& [length, stride] : pointer.dynamicSteps) selects *= length;
    if (selects > maxSelects && pointer.variable != 0) {
        scratchVariables_.insert(pointer.variable);
        return std::nullopt;
    }
    std::vector<uint32_t> offsets = {0};
    for (const auto& [length, stride] : pointer.dynamicSteps) {
        const size_t outer = offsets.size();
        for (size_t index = outer; index < outer * length; ++index) offsets.push_back(offsets[index - outer] + stride);
    }
    return offsets;
}

Scalars Translator::loadSlots(const Pointer& pointer) {
    const auto first = slots_.begin() + pointer.start + pointer.offset;
    Scalars values(first, first + module().type(pointer.type).scalarCount);
    if (pointer.dynamicOffset == noValue) return values;

    const auto whole = std::span(slots_).subspan(pointer.start, pointer.extent);
    if (pointer.extent > 4 && std::ranges::all_of(whole, [&](Value value) { return builder_.isInvariant(value); })) {
        return loadTable(pointer);
    }
    ++dynamicAccesses_;
    const auto offsets = candidateOffsets(pointer);
    if (!offsets) {
        // Stands in for the load, so that no constant is folded into later decisions.
        for (Value& value : values)
            value = builder_.pinned({Op::ScratchLoad, builder_.typeOf(value), {pointer.dynamicOffset}});
        return values;
    }
    for (const uint32_t offset : std::span(*offsets).subspan(1)) {
        const Value isChosen = builder_.apply(Op::Equal, pointer.dynamicOffset, builder_.integer(offset));
        for (size_t index = 0; index < values.size(); ++index) {
            values[index] = builder_.apply(Op::Select, isChosen, first[offset + index], values[index]);
        }
    }
    return values;
}

void Translator::storeSlots(const Pointer& pointer, const Scalars& values) {
    const auto first = slots_.begin() + pointer.start + pointer.offset;
    if (pointer.dynamicOffset == noValue) {
        std::ranges::copy(values, first);
        return;
    }
    ++dynamicAccesses_;
    for (const uint32_t offset : candidateOffsets(pointer).value_or(std::vector<uint32_t>())) {
        const Value isChosen = builder_.apply(Op::Equal, pointer.dynamicOffset, builder_.integer(offset));
        for (size_t index = 0; index < values.size(); ++index) {
            first[offset + index] = builder_.apply(Op::Select, isChosen, values[index], first[offset + index]);
        }
    }
}

}  // namespace kiln::cpu::spirv
