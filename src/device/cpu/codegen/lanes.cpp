#include "device/cpu/codegen/lanes.h"

#include <numeric>

namespace kiln::cpu {

llvm::Type* LaneBuilder::scalarType(Type type) {
    switch (type) {
        case Type::Bool: return getInt1Ty();
        case Type::Long: return getInt64Ty();
        case Type::Float: return getFloatTy();
        case Type::Double: return getDoubleTy();
        default: return getInt32Ty();
    }
}

llvm::Type* LaneBuilder::vectorOf(llvm::Type* element) const {
    return llvm::FixedVectorType::get(element, shape.registerLanes);
}

llvm::Type* LaneBuilder::typeOf(Type type, bool isVarying) {
    if (!isVarying) return scalarType(type);
    return vectorOf(scalarType(type == Type::Bool && !shape.hasMaskRegisters ? Type::Int : type));
}

Parts LaneBuilder::eachRegister(llvm::function_ref<llvm::Value*(int)> make) const {
    Parts parts;
    for (int index = 0; index < shape.registers; ++index) parts.push_back(make(index));
    return parts;
}

Parts LaneBuilder::spread(const Parts& value) {
    if (isVector(value)) return value;
    llvm::Value* scalar = value[0];
    if (scalar->getType()->isIntegerTy(1) && !shape.hasMaskRegisters) scalar = CreateSExt(scalar, getInt32Ty());
    return Parts(shape.registers, CreateVectorSplat(shape.registerLanes, scalar));
}

Parts LaneBuilder::laneNumbers() {
    return eachRegister([&](int index) {
        llvm::SmallVector<uint32_t, 16> numbers(shape.registerLanes);
        std::iota(numbers.begin(), numbers.end(), index * shape.registerLanes);
        return llvm::ConstantDataVector::get(getContext(), numbers);
    });
}

Parts LaneBuilder::arbitrary(Type type, bool isVarying) {
    return Parts(isVarying ? shape.registers : 1, CreateFreeze(llvm::PoisonValue::get(typeOf(type, isVarying))));
}

llvm::Value* LaneBuilder::toMask(llvm::Value* comparison) {
    if (!comparison->getType()->isVectorTy() || shape.hasMaskRegisters) return comparison;
    return CreateSExt(comparison, vectorOf(getInt32Ty()));
}

llvm::Value* LaneBuilder::fromMask(llvm::Value* mask) {
    if (mask->getType()->isIntOrIntVectorTy(1)) return mask;
    return CreateICmpSLT(mask, llvm::Constant::getNullValue(mask->getType()));
}

Parts LaneBuilder::both(const Parts& a, const Parts& b) {
    return eachRegister([&](int index) { return CreateAnd(a[index], b[index]); });
}

Parts LaneBuilder::choose(const Parts& condition, const Parts& a, const Parts& b) {
    Parts chosen;
    for (size_t index = 0; index < a.size(); ++index) {
        chosen.push_back(CreateSelect(fromMask(condition[index]), a[index], b[index]));
    }
    return chosen;
}

llvm::Value* LaneBuilder::any(const Parts& mask) {
    return CreateIsNotNull(CreateBitCast(fromMask(CreateOr(mask)), getIntNTy(shape.registerLanes)));
}

llvm::Value* LaneBuilder::laneBits(const Parts& mask) {
    return CreateOr(eachRegister([&](int index) {
        llvm::Value* bits = CreateBitCast(fromMask(mask[index]), getIntNTy(shape.registerLanes));
        return CreateShl(CreateZExt(bits, getInt64Ty()), index * shape.registerLanes);
    }));
}

llvm::Value* LaneBuilder::firstLane(const Parts& mask) {
    llvm::Value* lane = CreateBinaryIntrinsic(llvm::Intrinsic::cttz, laneBits(mask), getFalse());
    return CreateAnd(CreateTrunc(lane, getInt32Ty()), shape.lanes() - 1);
}

llvm::BasicBlock* LaneBuilder::newBlock() {
    return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
}

llvm::Value* LaneBuilder::temporary(int words) {
    const InsertPointGuard guard(*this);
    SetInsertPointPastAllocas(GetInsertBlock()->getParent());
    llvm::AllocaInst* room = CreateAlloca(llvm::ArrayType::get(getInt32Ty(), words * shape.lanes()));
    room->setAlignment(llvm::Align(shape.registerLanes * 4));
    return room;
}

llvm::Value* LaneBuilder::spill(const Parts& value) {
    llvm::Value* room = temporary(1);
    for (int index = 0; index < shape.registers; ++index) {
        CreateStore(value[index], wordAddress(room, getInt32(index * shape.registerLanes)));
    }
    return room;
}

// An index is below 2^31. A scalar is cheaper to widen with zeros, and a gather widens a vector with its sign.
llvm::Value* LaneBuilder::wordAddress(llvm::Value* base, llvm::Value* index) {
    return CreateGEP(getInt32Ty(), base, index->getType()->isVectorTy() ? index : CreateZExt(index, getInt64Ty()));
}

llvm::Value* LaneBuilder::loadWord(llvm::Value* base, llvm::Value* index) {
    return CreateLoad(getInt32Ty(), wordAddress(base, index));
}

void LaneBuilder::forEachActiveLane(const Parts& mask, llvm::function_ref<void(llvm::Value* lane)> body) {
    llvm::Value* all = laneBits(mask);
    llvm::BasicBlock* before = GetInsertBlock();
    llvm::BasicBlock* loop = newBlock();
    llvm::BasicBlock* after = newBlock();
    CreateCondBr(CreateIsNotNull(all), loop, after);

    SetInsertPoint(loop);
    llvm::PHINode* remaining = CreatePHI(getInt64Ty(), 2);
    body(CreateTrunc(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, remaining, getTrue()), getInt32Ty()));
    llvm::Value* rest = CreateAnd(remaining, CreateSub(remaining, getInt64(1)));
    remaining->addIncoming(all, before);
    remaining->addIncoming(rest, GetInsertBlock());
    CreateCondBr(CreateIsNotNull(rest), loop, after);
    SetInsertPoint(after);
}

Parts LaneBuilder::either(llvm::Value* condition, llvm::function_ref<Parts()> ifTrue,
                          llvm::function_ref<Parts()> ifFalse) {
    std::array blocks = {newBlock(), newBlock()};
    llvm::BasicBlock* after = newBlock();
    CreateCondBr(condition, blocks[0], blocks[1]);
    std::array<Parts, 2> values;
    for (const int side : {0, 1}) {
        SetInsertPoint(blocks[side]);
        values[side] = side == 0 ? ifTrue() : ifFalse();
        blocks[side] = GetInsertBlock();
        CreateBr(after);
    }
    SetInsertPoint(after);
    Parts joined;
    for (size_t index = 0; index < values[0].size(); ++index) {
        llvm::PHINode* phi = CreatePHI(values[0][index]->getType(), 2);
        for (const int side : {0, 1}) phi->addIncoming(values[side][index], blocks[side]);
        joined.push_back(phi);
    }
    return joined;
}

}  // namespace kiln::cpu
