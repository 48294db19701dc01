#include <stdexcept>

#include "device/cpu/codegen/emitter.h"

namespace kiln::cpu {
namespace {

namespace intrinsic = llvm::Intrinsic;

// x86 has no vector division of integers, but doubles hold every quotient of two 32-bit ones exactly enough.
llvm::Value* divideIntegers(LaneBuilder& ir, llvm::Value* a, llvm::Value* b, bool isSigned) {
    if (a->getType() != ir.vectorOf(ir.getInt32Ty()) || llvm::isa<llvm::Constant>(b)) {
        return isSigned ? ir.CreateSDiv(a, b) : ir.CreateUDiv(a, b);
    }
    const auto widen = [&](llvm::Value* integer) {
        return ir.CreateCast(isSigned ? llvm::Instruction::SIToFP : llvm::Instruction::UIToFP, integer,
                             ir.vectorOf(ir.getDoubleTy()));
    };
    llvm::Value* dividend = widen(a);
    llvm::Value* quotient = ir.CreateFDiv(dividend, widen(b));
    return isSigned ? ir.CreateFPToSI(quotient, a->getType()) : ir.CreateFPToUI(quotient, a->getType());
}

llvm::Value* multiplyHigh(LaneBuilder& ir, llvm::Value* a, llvm::Value* b, bool isSigned) {
    llvm::Type* wide = a->getType()->getWithNewBitWidth(64);
    llvm::Value* wideA = ir.CreateIntCast(a, wide, isSigned);
    return ir.CreateTrunc(ir.CreateLShr(ir.CreateMul(wideA, ir.CreateIntCast(b, wide, isSigned)), 32), a->getType());
}

llvm::Value* convert(LaneBuilder& ir, llvm::Value* value, llvm::Type* type, bool isSigned) {
    const auto cast = llvm::CastInst::getCastOpcode(value, isSigned, type, true);
    llvm::Value* converted = ir.CreateCast(cast, value, type);
    // Out of range it is poison, which would let LLVM drop the clamp on an index made from it.
    return cast == llvm::Instruction::FPToSI ? ir.CreateFreeze(converted) : converted;
}

llvm::Value* onReals(LaneBuilder& ir, Op op, const Parts& operands) {
    llvm::Value* a = operands.front();
    llvm::Value* b = operands.back();
    switch (op) {
        case Op::Add: return ir.CreateFAdd(a, b);
        case Op::Subtract: return ir.CreateFSub(a, b);
        case Op::Multiply: return ir.CreateFMul(a, b);
        case Op::Divide: return ir.CreateFDiv(a, b);
        case Op::Min: return ir.CreateSelect(ir.CreateFCmpOLT(a, b), a, b);
        case Op::Max: return ir.CreateSelect(ir.CreateFCmpOGT(a, b), a, b);
        case Op::Negate: return ir.CreateFNeg(a);
        case Op::Abs: return ir.CreateUnaryIntrinsic(intrinsic::fabs, a);
        case Op::Sqrt: return ir.CreateUnaryIntrinsic(intrinsic::sqrt, a);
        case Op::Floor: return ir.CreateUnaryIntrinsic(intrinsic::floor, a);
        case Op::Ceil: return ir.CreateUnaryIntrinsic(intrinsic::ceil, a);
        case Op::Trunc: return ir.CreateUnaryIntrinsic(intrinsic::trunc, a);
        case Op::RoundEven: return ir.CreateUnaryIntrinsic(intrinsic::nearbyint, a);
        case Op::Fma: return ir.CreateIntrinsic(intrinsic::fma, {a->getType()}, operands);
        case Op::Equal: return ir.toMask(ir.CreateFCmpOEQ(a, b));
        case Op::Less: return ir.toMask(ir.CreateFCmpOLT(a, b));
        case Op::LessEqual: return ir.toMask(ir.CreateFCmpOLE(a, b));
        default: throw std::logic_error("not an operation on reals");
    }
}

llvm::Value* onIntegers(LaneBuilder& ir, Op op, llvm::Value* a, llvm::Value* b) {
    switch (op) {
        case Op::Add: return ir.CreateAdd(a, b);
        case Op::Subtract: return ir.CreateSub(a, b);
        case Op::Multiply: return ir.CreateMul(a, b);
        case Op::Divide:
        case Op::UnsignedDivide: return divideIntegers(ir, a, b, op == Op::Divide);
        case Op::MultiplyHigh:
        case Op::UnsignedMultiplyHigh: return multiplyHigh(ir, a, b, op == Op::MultiplyHigh);
        case Op::Min: return ir.CreateBinaryIntrinsic(intrinsic::smin, a, b);
        case Op::Max: return ir.CreateBinaryIntrinsic(intrinsic::smax, a, b);
        case Op::UnsignedMin: return ir.CreateBinaryIntrinsic(intrinsic::umin, a, b);
        case Op::UnsignedMax: return ir.CreateBinaryIntrinsic(intrinsic::umax, a, b);
        case Op::Negate: return ir.CreateNeg(a);
        case Op::Abs: return ir.CreateBinaryIntrinsic(intrinsic::abs, a, ir.getFalse());
        case Op::And: return ir.CreateAnd(a, b);
        case Op::Or: return ir.CreateOr(a, b);
        case Op::Xor: return ir.CreateXor(a, b);
        case Op::Not: return ir.CreateNot(a);
        case Op::ShiftLeft: return ir.CreateShl(a, b);
        case Op::ShiftRight: return ir.CreateAShr(a, b);
        case Op::UnsignedShiftRight: return ir.CreateLShr(a, b);
        case Op::CountOnes: return ir.CreateUnaryIntrinsic(intrinsic::ctpop, a);
        case Op::LeadingZeros: return ir.CreateBinaryIntrinsic(intrinsic::ctlz, a, ir.getFalse());
        case Op::ReverseBits: return ir.CreateUnaryIntrinsic(intrinsic::bitreverse, a);
        case Op::Equal: return ir.toMask(ir.CreateICmpEQ(a, b));
        case Op::Less: return ir.toMask(ir.CreateICmpSLT(a, b));
        case Op::LessEqual: return ir.toMask(ir.CreateICmpSLE(a, b));
        case Op::UnsignedLess: return ir.toMask(ir.CreateICmpULT(a, b));
        default: throw std::logic_error("not an operation on integers");
    }
}

}  // namespace

llvm::Value* Emitter::arithmetic(const Node& node, const Parts& operands) {
    llvm::Value* a = operands.front();
    const bool varies = a->getType()->isVectorTy();
    llvm::Type* type = ir_.typeOf(node.type, varies);
    llvm::Type* wide = ir_.typeOf(Type::Long, varies);
    switch (node.op) {
        case Op::Select: return ir_.CreateSelect(ir_.fromMask(a), operands[1], operands[2]);
        case Op::Bitcast: return ir_.CreateBitCast(a, type);
        case Op::Convert:
        case Op::ConvertUnsigned: return convert(ir_, a, type, node.op == Op::Convert);
        case Op::LowWord: return ir_.CreateTrunc(ir_.CreateBitCast(a, wide), type);
        case Op::HighWord: return ir_.CreateTrunc(ir_.CreateLShr(ir_.CreateBitCast(a, wide), 32), type);
        case Op::JoinWords: {
            llvm::Value* high = ir_.CreateShl(ir_.CreateZExt(operands[1], wide), 32);
            return ir_.CreateBitCast(ir_.CreateOr(high, ir_.CreateZExt(a, wide)), type);
        }
        default:
            return a->getType()->isFPOrFPVectorTy() ? onReals(ir_, node.op, operands)
                                                    : onIntegers(ir_, node.op, a, operands.back());
    }
}

Parts Emitter::emitOperation(Value value) {
    const Node& node = code_.nodes[value];
    switch (node.op) {
        case Op::Builtin: {
            if (!isVarying(value)) return {function_->getArg(commonArguments + node.immediate)};
            if (static_cast<Builtin>(node.immediate) == Builtin::Lane) return ir_.laneNumbers();
            const Parts first = ir_.spread(Parts{function_->getArg(commonArguments + 3)});
            const Parts lanes = ir_.laneNumbers();
            return ir_.eachRegister([&](int part) { return ir_.CreateOr(first[part], lanes[part]); });
        }
        case Op::QuadShuffle: {
            Parts source = get(node.operands[0]);
            if (!isVarying(value)) return source;
            llvm::SmallVector<int, 16> order;
            for (int lane = 0; lane < ir_.shape.registerLanes; ++lane) {
                order.push_back(lane / 4 * 4 + static_cast<int>(node.immediate >> lane % 4 * 2 & 3));
            }
            return ir_.eachRegister([&](int part) { return ir_.CreateShuffleVector(source[part], order); });
        }
        case Op::Any: return {ir_.any(ir_.both(mask_, getVector(node.operands[0])))};
        case Op::Ballot: return {ir_.laneBits(ir_.both(mask_, getVector(node.operands[0])))};
        case Op::Elect: {
            const Parts first = ir_.spread(Parts{ir_.firstLane(mask_)});
            const Parts lanes = ir_.laneNumbers();
            return ir_.eachRegister([&](int part) { return ir_.toMask(ir_.CreateICmpEQ(first[part], lanes[part])); });
        }
        default: break;
    }

    llvm::SmallVector<Parts, 3> operands;
    for (const Value operand : node.operands) operands.push_back(getAs(operand, isVarying(value)));
    Parts result;
    for (size_t part = 0; part < operands[0].size(); ++part) {
        Parts pieces;
        for (const Parts& operand : operands) pieces.push_back(operand[part]);
        result.push_back(arithmetic(node, pieces));
    }
    return result;
}

}  // namespace kiln::cpu
