#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "device/cpu/codegen/target.h"

namespace kiln::cpu {

// A value in LLVM: one scalar if all lanes agree, and otherwise a vector for each register.
using Parts = llvm::SmallVector<llvm::Value*, 4>;

inline bool isVector(const Parts& parts) {
    return parts[0]->getType()->isVectorTy();
}

// An IRBuilder that knows the vector shape. Without mask registers, a varying condition is held as all ones or zeros
// in 32 bits a lane: LLVM would pack a vector of i1 into bytes at every branch, and unpack it afterwards.
class LaneBuilder : public llvm::IRBuilder<> {
public:
    LaneBuilder(llvm::LLVMContext& context, const VectorShape& vectorShape) : IRBuilder(context), shape(vectorShape) {}

    const VectorShape shape;

    llvm::Type* scalarType(Type type);
    llvm::Type* vectorOf(llvm::Type* element) const;
    llvm::Type* typeOf(Type type, bool isVarying);

    Parts eachRegister(llvm::function_ref<llvm::Value*(int)> make) const;
    Parts spread(const Parts& value);
    Parts spread(uint32_t constant) { return spread({getInt32(constant)}); }
    Parts laneNumbers();
    // Any value, but one that stays the same, unlike undef.
    Parts arbitrary(Type type, bool isVarying);

    // Between the results of LLVM's comparisons and the way that conditions are held.
    llvm::Value* toMask(llvm::Value* comparison);
    llvm::Value* fromMask(llvm::Value* mask);
    Parts both(const Parts& a, const Parts& b);
    Parts choose(const Parts& condition, const Parts& a, const Parts& b);
    llvm::Value* any(const Parts& mask);
    // An i64 with a bit for each lane.
    llvm::Value* laneBits(const Parts& mask);
    // Lane 0 if none is active.
    llvm::Value* firstLane(const Parts& mask);

    llvm::BasicBlock* newBlock();
    // Room for this many words in each lane, in the function's stack frame.
    llvm::Value* temporary(int words);
    // Copies a value to the stack, where lanes can be indexed.
    llvm::Value* spill(const Parts& value);
    llvm::Value* wordAddress(llvm::Value* base, llvm::Value* index);
    llvm::Value* loadWord(llvm::Value* base, llvm::Value* index);
    void forEachActiveLane(const Parts& mask, llvm::function_ref<void(llvm::Value* lane)> body);
    // Both sides give the same number of values, of the same types.
    Parts either(llvm::Value* condition, llvm::function_ref<Parts()> ifTrue, llvm::function_ref<Parts()> ifFalse);
};

}  // namespace kiln::cpu
