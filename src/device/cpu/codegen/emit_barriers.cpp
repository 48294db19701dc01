// At a barrier the entry point returns, so that the other vectors of the workgroup can have their turn. Its next call
// jumps to where it left off. The values that cross a barrier are kept in memory, after the scratch words.

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "device/cpu/codegen/emitter.h"

namespace kiln::cpu {

llvm::Value* Emitter::savedAddress(size_t offset) {
    return ir_.CreateConstInBoundsGEP1_64(ir_.getInt8Ty(), functions_[0]->getArg(scratchArgument),
                                          scratchBytesOf(code_, ir_.shape.lanes()) + offset);
}

void Emitter::emitBarrier() {
    resumptions_.push_back(ir_.newBlock());
    ir_.CreateStore(ir_.getInt32(resumptions_.size()), savedAddress(0));
    ir_.CreateRetVoid();
    ir_.SetInsertPoint(resumptions_.back());
}

size_t Emitter::makeResumable() {
    llvm::Function& entry = *functions_[0];
    llvm::BasicBlock* first = &entry.getEntryBlock();
    llvm::BasicBlock* start = first->splitBasicBlock(first->getFirstNonPHIOrDbgOrAlloca());
    first->getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(first);
    llvm::Value* place = ir_.CreateLoad(ir_.getInt32Ty(), savedAddress(0));
    ir_.CreateStore(ir_.getInt32(noBarrier), savedAddress(0));
    llvm::SwitchInst* jump = ir_.CreateSwitch(place, start, resumptions_.size());
    for (size_t i = 0; i < resumptions_.size(); ++i) jump->addCase(ir_.getInt32(i + 1), resumptions_[i]);

    const llvm::DominatorTree dominators(entry);
    std::vector<llvm::Instruction*> crossing;
    for (llvm::Instruction& instruction : llvm::instructions(entry)) {
        const auto isReached = [&](const llvm::Use& use) { return dominators.dominates(&instruction, use); };
        if (!llvm::all_of(instruction.uses(), isReached)) crossing.push_back(&instruction);
    }

    const llvm::DataLayout& layout = module_.getDataLayout();
    size_t bytes = sizeof(uint32_t);
    ir_.SetInsertPoint(jump);
    for (llvm::Instruction* instruction : crossing) {
        llvm::AllocaInst* slot = llvm::DemoteRegToStack(*instruction);
        const llvm::Align alignment = std::min(slot->getAlign(), llvm::Align(scratchAlignment));
        for (llvm::User* user : slot->users()) {
            if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) load->setAlignment(alignment);
            if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) store->setAlignment(alignment);
        }
        bytes = llvm::alignTo(bytes, alignment);
        slot->replaceAllUsesWith(savedAddress(bytes));
        bytes += layout.getTypeAllocSize(slot->getAllocatedType());
        slot->eraseFromParent();
    }
    return llvm::alignTo(bytes, scratchAlignment);
}

}  // namespace kiln::cpu
