#pragma once

#include <llvm/IR/Module.h>

#include <map>
#include <span>

#include "device/cpu/codegen/lanes.h"
#include "device/cpu/ir/analysis.h"

namespace kiln::cpu {

// Writes Code as LLVM IR. Inactive lanes compute like the rest, and are masked only where values merge or memory is
// written. Each group of member functions below has its own source file.
class Emitter {
public:
    Emitter(const Code& code, const Analysis& analysis, const VectorShape& shape, llvm::Module& module);
    // Returns the bytes that a vector of invocations keeps while it waits at a barrier, or 0 if there is none.
    size_t run();

private:
    // emit_control.cpp
    Parts get(Value value);
    Parts getVector(Value value);
    Parts getAs(Value value, bool isVarying) { return isVarying ? getVector(value) : get(value); }
    bool isVarying(Value value) const { return analysis_.isVarying[value]; }
    llvm::Value* loadFromFrame(llvm::Type* type, size_t position);
    void appendTypes(std::vector<llvm::Type*>& types, Value value);
    llvm::Function* functionFor(uint32_t index);
    void emitFunction(uint32_t index);
    void emitCall(Value call);
    void emitBody(RegionId region);
    void emitWhen(const Node& when);
    void emitLoop(const Node& loop);
    Parts openPhis(const Parts& first, llvm::BasicBlock* from);
    void closePhis(const Parts& phis, const Parts& second);
    void limitBlockLength();
    void returnIfStopped();

    // emit_barriers.cpp
    void emitBarrier();
    llvm::Value* savedAddress(size_t offset);
    size_t makeResumable();

    // emit_operations.cpp
    Parts emitOperation(Value value);
    llvm::Value* arithmetic(const Node& node, const Parts& operands);

    // emit_memory.cpp
    void emitLoads(std::span<const Value> rest);
    Parts loadScalars(const Node& load, llvm::Value* index);
    Parts loadLanes(Value load, const Parts& index);
    std::pair<llvm::Value*, llvm::Value*> commonIndex(const Parts& index);
    std::pair<Parts, Parts> writableIndex(const Node& node, uint32_t count);
    void emitStore(const Node& store);
    Parts emitAtomic(const Node& atomic);

    // emit_scratch.cpp
    llvm::Value* scratchAddress(const Node& node, llvm::Value* index, int part);
    Parts scratchIndex(const Node& node, const Parts& index);
    Parts emitScratchLoad(const Node& load);
    void emitScratchStore(const Node& store);
    void storeScratchVector(const Node& store, llvm::Value* index, const Parts& value);
    void emitScratchClear(const Node& clear);

    const Code& code_;
    const Analysis& analysis_;
    llvm::Module& module_;
    LaneBuilder ir_;
    std::vector<llvm::Function*> functions_;
    std::map<Value, size_t> inputPositions_;
    std::vector<Parts> values_;
    // The parts of each Load and Call.
    std::map<Value, std::vector<Parts>> bundles_;
    // A bit for each word of a Load that is used.
    std::map<Value, unsigned> usedWords_;
    // Broadcasts are repeated in each block that needs them, as they cost no more than reloading a spilled one.
    std::map<std::pair<llvm::BasicBlock*, Value>, Parts> broadcasts_;
    // The block after each barrier.
    std::vector<llvm::BasicBlock*> resumptions_;

    // Of the function in progress.
    llvm::Function* function_ = nullptr;
    Parts mask_;
    llvm::BasicBlock* stopped_ = nullptr;
    llvm::BasicBlock* countedBlock_ = nullptr;
    int nodesInBlock_ = 0;
};

// Positions among the arguments of every function. The entry point's builtins follow them.
inline constexpr unsigned frameArgument = 0;
inline constexpr unsigned scratchArgument = 1;
inline constexpr unsigned commonArguments = 2;

}  // namespace kiln::cpu
