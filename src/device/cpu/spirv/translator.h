#pragma once

// Turns SPIR-V into Code by running it symbolically. Variables hold Values instead of numbers, both sides of a
// branch are run and their states merged, calls are followed, and a short loop is simply run to its end.
// Each group of member functions below has its own source file.

#include <functional>

#include "device/cpu/ir/builder.h"
#include "device/cpu/spirv/translate.h"

namespace kiln::cpu::spirv {

// A SPIR-V value, flattened.
using Scalars = std::vector<Value>;

// What every variable holds: the Private ones, then those of each call in progress.
using Slots = std::vector<Value>;

enum class Space { None, Slots, Scratch, Buffer, Texture };

struct Pointer {
    Space space = Space::None;
    Id type = 0;
    // The whole variable: its id, its resource, its first slot or word, and its size in scalars.
    Id variable = 0;
    uint32_t resource = 0;
    uint32_t start = 0;
    uint32_t extent = 0;
    // From `start`, in slots or words. Both count.
    uint32_t offset = 0;
    Value dynamicOffset = noValue;
    // The length and stride of each array that `dynamicOffset` indexes.
    std::vector<std::pair<uint32_t, uint32_t>> dynamicSteps;
    // In a buffer, the layout of the member that it points into.
    MemberLayout layout;
};

// What an id stands for: one of the two.
struct Operand {
    Scalars scalars;
    Pointer pointer;
};

// The lanes that leave a stretch of code for one block. `condition` picks them from the lanes that entered it.
struct Exit {
    Value condition = noValue;
    Slots slots;
};

// By the label of that block.
using Exits = std::map<Id, Exit>;

// Where a variable is kept is decided by how it turns out to be indexed, so a translation may ask for another.
using ScratchVariables = std::set<Id>;

class Translator {
public:
    Translator(const Module& kernel, const TextureStates& textures, ScratchVariables& scratchVariables);
    Code run();

private:
    struct Unit {
        const Module& module;
        std::vector<Operand> operands;
    };

    struct Frame {
        Unit* unit = nullptr;
        // The slots of the returned value. Those after them die at the return.
        size_t resultBegin = 0;
        size_t resultEnd = 0;
        // The blocks where the constructs in progress end.
        std::vector<Id> stops;
    };

    struct LoopNotes {
        bool resistsUnrolling = false;
        std::set<uint32_t> changedSlots;
    };

    struct FunctionNotes {
        int size = 0;
        // The inputs of its calls so far, with noValue where they differed or were not invariant.
        Scalars commonInputs;
    };

    // A function compiled once for several calls.
    struct SharedFunction {
        const Function* source = nullptr;
        uint32_t function = 0;
        // noValue for those that are parameters.
        Scalars fixedInputs;
        // Where in the callee's slots each result belongs.
        std::vector<uint32_t> resultSlots;
    };

    struct Checkpoint {
        Builder::Checkpoint builder;
        size_t sharedFunctions;
        std::map<const Function*, int> inlinedWork;
    };

    static constexpr Id returnLabel = 0;

    // translate.cpp
    const Module& module() const { return frame_->unit->module; }
    Operand& operand(Id id) { return frame_->unit->operands.at(id); }
    Scalars scalars(Id id);
    Value scalar(Id id) { return scalars(id).at(0); }
    Scalars zeros(Id type);
    Checkpoint checkpoint() const;
    void rollBack(const Checkpoint& checkpoint);
    void declareGlobal(const Instruction& variable);
    void declareResource(const Instruction& variable);
    void declareShared(const Instruction& variable);
    Scalars builtin(Id variable);
    void execute(const Instruction& instruction);
    std::optional<Scalars> rearrange(const Instruction& instruction);
    std::optional<Scalars> acrossLanes(const Instruction& instruction);

    // translate_control.cpp
    Exits walk(Id label);
    Exits runBlock(Id label);
    Exits branch(Id from, const std::vector<std::pair<Id, Value>>& edges);
    Exits leaveFor(Id label);
    void resume(Exits& exits, Id label, const std::function<Exits()>& body);
    Exits runLoop(Id header);
    Exits runTurn(Id header);
    std::optional<Exits> unroll(Id header, LoopNotes& notes);
    Exits repeat(Id header, LoopNotes& notes);

    // translate_calls.cpp
    Scalars call(Unit& unit, const Function& function, const std::vector<Operand>& arguments);
    Scalars callLibrary(const std::string& name, const std::vector<Scalars>& arguments);
    Scalars callInline(Unit& unit, const Function& function, const std::vector<Operand>& arguments);
    Scalars callShared(Unit& unit, const Function& function, const std::vector<Operand>& arguments);
    SharedFunction share(Unit& unit, const Function& function, std::vector<Operand> arguments, const Scalars& inputs);
    std::vector<uint32_t> slotsReachedBy(Unit& unit, const Function& function, const std::vector<Operand>& arguments);
    Scalars inputsOf(Unit& unit, const Function& function, const std::vector<Operand>& arguments);

    // translate_memory.cpp
    void declareVariable(const Instruction& variable);
    Pointer allocateSlots(Id type, const Scalars& contents);
    Pointer accessChain(const Instruction& instruction);
    void stepInto(Pointer& pointer, Value index);
    Scalars load(const Pointer& pointer);
    void store(const Pointer& pointer, const Scalars& values);
    void storeFrom(const Pointer& pointer, Id value);
    Scalars loadSlots(const Pointer& pointer);
    void storeSlots(const Pointer& pointer, const Scalars& values);
    std::optional<std::vector<uint32_t>> candidateOffsets(const Pointer& pointer);
    Value dynamicOffset(const Pointer& pointer);

    // translate_buffers.cpp
    Scalars loadWords(uint32_t resource, Value index, const std::vector<uint32_t>& offsets,
                      const std::vector<Type>& types);
    Scalars loadBuffer(const Pointer& pointer);
    void storeBuffer(const Pointer& pointer, const Scalars& values);
    Scalars loadTable(const Pointer& pointer);
    Value arrayLength(const Instruction& instruction);
    std::optional<Scalars> atomic(const Instruction& instruction);

    // translate_textures.cpp
    std::optional<Scalars> textureOperation(const Instruction& instruction);
    std::optional<Scalars> libraryIntrinsic(const Function& function, const std::vector<Operand>& arguments);

    // translate_arithmetic.cpp
    std::optional<Scalars> arithmetic(const Instruction& instruction);

    // translate_extended.cpp
    Scalars extended(const Instruction& instruction);

    Builder builder_;
    Unit kernel_;
    Unit library_;
    const TextureStates& textures_;
    ScratchVariables& scratchVariables_;
    std::map<Id, uint32_t> scratchStarts_;
    Frame* frame_ = nullptr;
    Slots slots_;

    // By header and number of slots, which differs between callers.
    std::map<std::pair<const Block*, size_t>, LoopNotes> loops_;
    std::map<const Function*, FunctionNotes> functions_;
    std::map<const Function*, int> inlinedWork_;
    std::vector<SharedFunction> sharedFunctions_;
    // Counts accesses whose index was not a constant.
    int dynamicAccesses_ = 0;
    int walkDepth_ = 0;
};

}  // namespace kiln::cpu::spirv
