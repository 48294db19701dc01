// Scratch memory holds a whole vector for each word, so that lanes which agree on an index need one access. The
// translator has clamped every index to its array.

#include "device/cpu/codegen/emitter.h"

namespace kiln::cpu {

llvm::Value* Emitter::scratchAddress(const Node& node, llvm::Value* index, int part) {
    llvm::Value* start = ir_.getInt32(node.immediate * ir_.shape.lanes() + part * ir_.shape.registerLanes);
    llvm::Value* element =
        ir_.wordAddress(function_->getArg(scratchArgument), ir_.CreateMul(index, ir_.getInt32(ir_.shape.lanes())));
    return ir_.wordAddress(element, start);
}

// Each lane's own word, from the start of scratch memory.
Parts Emitter::scratchIndex(const Node& node, const Parts& index) {
    const Parts lanes = ir_.laneNumbers();
    llvm::Value* start = ir_.spread(node.immediate * ir_.shape.lanes())[0];
    return ir_.eachRegister([&](int part) {
        return ir_.CreateAdd(ir_.CreateMul(index[part], ir_.spread(ir_.shape.lanes())[0]),
                             ir_.CreateAdd(lanes[part], start));
    });
}

Parts Emitter::emitScratchLoad(const Node& load) {
    llvm::Type* type = ir_.typeOf(load.type, true);
    const Parts index = get(load.operands[0]);
    const auto loadVector = [&](llvm::Value* at) {
        return ir_.eachRegister([&](int part) { return ir_.CreateLoad(type, scratchAddress(load, at, part)); });
    };
    if (!isVector(index)) return loadVector(index[0]);

    const auto gather = [&] {
        const Parts words = scratchIndex(load, index);
        return ir_.eachRegister([&](int part) {
            return ir_.CreateMaskedGather(type, ir_.wordAddress(function_->getArg(scratchArgument), words[part]),
                                          llvm::Align(4));
        });
    };
    const auto common = commonIndex(index);
    return ir_.either(common.second, gather, [&] { return loadVector(common.first); });
}

void Emitter::storeScratchVector(const Node& store, llvm::Value* index, const Parts& value) {
    for (int part = 0; part < ir_.shape.registers; ++part) {
        llvm::Value* address = scratchAddress(store, index, part);
        llvm::Value* before = ir_.CreateLoad(value[part]->getType(), address);
        ir_.CreateStore(ir_.CreateSelect(ir_.fromMask(mask_[part]), value[part], before), address);
    }
}

void Emitter::emitScratchStore(const Node& store) {
    const Parts index = get(store.operands[0]);
    const Parts value = getVector(store.operands[1]);
    if (!isVector(index)) return storeScratchVector(store, index[0], value);

    const auto scatter = [&] {
        llvm::Value* words = ir_.spill(scratchIndex(store, index));
        llvm::Value* values = ir_.spill(value);
        ir_.forEachActiveLane(mask_, [&](llvm::Value* lane) {
            llvm::Value* address = ir_.wordAddress(function_->getArg(scratchArgument), ir_.loadWord(words, lane));
            ir_.CreateStore(ir_.loadWord(values, lane), address);
        });
        return Parts();
    };
    const auto common = commonIndex(index);
    ir_.either(common.second, scatter, [&] {
        storeScratchVector(store, common.first, value);
        return Parts();
    });
}

void Emitter::emitScratchClear(const Node& clear) {
    llvm::BasicBlock* before = ir_.GetInsertBlock();
    llvm::BasicBlock* loop = ir_.newBlock();
    llvm::BasicBlock* after = ir_.newBlock();
    ir_.CreateBr(loop);
    ir_.SetInsertPoint(loop);
    const Parts index = openPhis({ir_.getInt32(0)}, before);
    storeScratchVector(clear, index[0], ir_.spread(0));
    llvm::Value* next = ir_.CreateAdd(index[0], ir_.getInt32(1));
    closePhis(index, {next});
    ir_.CreateCondBr(ir_.CreateICmpULT(next, ir_.getInt32(clear.count)), loop, after);
    ir_.SetInsertPoint(after);
}

}  // namespace kiln::cpu
