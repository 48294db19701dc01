#include <algorithm>

#include "device/cpu/spirv/layout.h"
#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

// The offset of every word, from that of every scalar.
std::vector<uint32_t> eachWord(const std::vector<uint32_t>& offsets, const std::vector<Type>& types) {
    std::vector<uint32_t> words;
    for (size_t index = 0; index < types.size(); ++index) {
        words.push_back(offsets[index]);
        if (isWide(types[index])) words.push_back(offsets[index] + 1);
    }
    return words;
}

// How many words from `first` on are neighbours, and can be moved with one 128-bit access.
uint32_t runLength(const std::vector<uint32_t>& words, size_t first) {
    uint32_t length = 1;
    while (length < 4 && first + length < words.size() && words[first + length] == words[first] + length) ++length;
    return length;
}

std::optional<AtomicOp> atomicOp(spv::Op opcode) {
    switch (opcode) {
        case OpAtomicLoad:
        case OpAtomicIAdd:
        case OpAtomicISub:
        case OpAtomicIIncrement:
        case OpAtomicIDecrement: return AtomicOp::Add;
        case OpAtomicAnd: return AtomicOp::And;
        case OpAtomicOr: return AtomicOp::Or;
        case OpAtomicXor: return AtomicOp::Xor;
        case OpAtomicSMin: return AtomicOp::Min;
        case OpAtomicSMax: return AtomicOp::Max;
        case OpAtomicUMin: return AtomicOp::UnsignedMin;
        case OpAtomicUMax: return AtomicOp::UnsignedMax;
        case OpAtomicStore:
        case OpAtomicExchange: return AtomicOp::Exchange;
        case OpAtomicCompareExchange: return AtomicOp::CompareExchange;
        default: return std::nullopt;
    }
}

}  // namespace

Scalars Translator::loadWords(uint32_t resource, Value index, const std::vector<uint32_t>& offsets,
                              const std::vector<Type>& types) {
    const bool mayChange = builder_.code().resources[resource].kind == ResourceKind::Buffer;
    const std::vector<uint32_t> words = eachWord(offsets, types);
    Scalars contents;
    while (contents.size() < words.size()) {
        const uint32_t count = runLength(words, contents.size());
        const Node node{Op::Load, Type::None, {index}, words[contents.size()], resource, count};
        const Value load = mayChange ? builder_.pinned(node) : builder_.pure(node);
        for (uint32_t part = 0; part < count; ++part) {
            contents.push_back(builder_.pure({Op::Extract, Type::Int, {load}, part}));
        }
    }
    Scalars values;
    auto next = contents.begin();
    for (const Type type : types) {
        const Value low = *next++;
        values.push_back(fromWords(builder_, type, low, isWide(type) ? *next++ : noValue));
    }
    return values;
}

Scalars Translator::loadBuffer(const Pointer& pointer) {
    const std::vector<Type> types = module().scalarTypes(pointer.type);
    std::vector<uint32_t> offsets;
    listWordOffsets(module(), pointer.type, pointer.layout, pointer.offset, offsets);
    return loadWords(pointer.resource, dynamicOffset(pointer), offsets, types);
}

void Translator::storeBuffer(const Pointer& pointer, const Scalars& values) {
    if (builder_.code().resources[pointer.resource].kind != ResourceKind::Buffer) {
        fail("the kernel writes to a buffer that is read-only");
    }
    std::vector<uint32_t> offsets;
    listWordOffsets(module(), pointer.type, pointer.layout, pointer.offset, offsets);
    const std::vector<uint32_t> words = eachWord(offsets, module().scalarTypes(pointer.type));
    Scalars contents;
    for (const Value value : values) {
        for (const Value word : toWords(builder_, value))
            contents.push_back(builder_.convert(Op::Bitcast, Type::Int, word));
    }
    for (size_t first = 0; first < words.size();) {
        Node node{Op::Store,    Type::None,       {dynamicOffset(pointer)},
                  words[first], pointer.resource, runLength(words, first)};
        for (uint32_t part = 0; part < node.count; ++part) node.operands.push_back(contents[first++]);
        builder_.pinned(std::move(node));
    }
}

// An array of invariants is laid out once for the dispatch. If it has wide scalars, each of its scalars takes two
// words.
Scalars Translator::loadTable(const Pointer& pointer) {
    const auto whole = std::span(slots_).subspan(pointer.start, pointer.extent);
    const bool hasWideScalars = std::ranges::any_of(whole, [&](Value value) { return isWide(builder_.typeOf(value)); });
    const uint32_t stride = hasWideScalars ? 2 : 1;
    Node table{Op::Table, Type::Int};
    for (const Value value : whole) {
        std::vector<Value> words = toWords(builder_, value);
        words.resize(stride, words.front());
        table.operands.insert(table.operands.end(), words.begin(), words.end());
    }
    const Value within = builder_.apply(Op::Multiply, pointer.dynamicOffset, builder_.integer(stride));
    const Value index = builder_.apply(Op::Add, builder_.pure(std::move(table)), within);

    const std::vector<Type> types = module().scalarTypes(pointer.type);
    std::vector<uint32_t> offsets;
    offsets.reserve(types.size());
    for (uint32_t scalar = 0; scalar < types.size(); ++scalar) offsets.push_back((pointer.offset + scalar) * stride);
    return loadWords(tableResource, index, offsets, types);
}

Value Translator::arrayLength(const Instruction& instruction) {
    Pointer array = operand(instruction[0]).pointer;
    stepInto(array, builder_.integer(instruction[1]));
    const Value start = builder_.integer(array.offset);
    const Value size = builder_.pure({.op = Op::BufferWords, .type = Type::Int, .resource = array.resource});
    const Value words = builder_.apply(Op::Subtract, builder_.apply(Op::UnsignedMax, size, start), start);
    const uint32_t stride = std::max(1U, strideInBuffer(module(), array.type, array.layout));
    return builder_.apply(Op::UnsignedDivide, words, builder_.integer(stride));
}

std::optional<Scalars> Translator::atomic(const Instruction& instruction) {
    const auto op = atomicOp(instruction.opcode);
    if (!op) return std::nullopt;
    const Pointer& pointer = operand(instruction[0]).pointer;
    if (pointer.space != Space::Buffer || builder_.code().resources[pointer.resource].kind != ResourceKind::Buffer) {
        fail("the CPU engine has atomics only in writable storage buffers");
    }
    Node node{Op::Atomic,     Type::Int,        {dynamicOffset(pointer)},
              pointer.offset, pointer.resource, static_cast<uint32_t>(*op)};
    switch (instruction.opcode) {
        case OpAtomicLoad: node.operands.push_back(builder_.integer(0)); break;
        case OpAtomicIIncrement: node.operands.push_back(builder_.integer(1)); break;
        case OpAtomicIDecrement: node.operands.push_back(builder_.integer(-1)); break;
        case OpAtomicISub: node.operands.push_back(builder_.apply(Op::Negate, scalar(instruction[3]))); break;
        case OpAtomicCompareExchange:
            node.operands.push_back(scalar(instruction[4]));
            node.operands.push_back(scalar(instruction[5]));
            break;
        default: node.operands.push_back(scalar(instruction[3]));
    }
    if (builder_.typeOf(node.operands[1]) != Type::Int) fail("the CPU engine has atomics only on integers");
    return Scalars{builder_.pinned(std::move(node))};
}

}  // namespace kiln::cpu::spirv
