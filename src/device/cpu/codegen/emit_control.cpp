#include <llvm/IR/MDBuilder.h>

#include <utility>

#include "device/cpu/codegen/emitter.h"

namespace kiln::cpu {
namespace {

// Below this cost, running a region for no lanes is cheaper than testing for that and sometimes guessing wrong.
constexpr int leastCostWorthSkipping = 14;
// LLVM's instruction selection and scheduling take time that grows with the square of a block's length.
constexpr int longestBlock = 400;

}  // namespace

Emitter::Emitter(const Code& code, const Analysis& analysis, const VectorShape& shape, llvm::Module& module)
    : code_(code),
      analysis_(analysis),
      module_(module),
      ir_(module.getContext(), shape),
      functions_(code.functions.size()),
      values_(code.nodes.size()) {
    for (size_t index = 0; index < analysis.inputs.size(); ++index) {
        inputPositions_[analysis.inputs[index]] = frame::firstInput(code) + index;
    }
    for (Value value = 0; value < code.nodes.size(); ++value) {
        const Node& node = code.nodes[value];
        if (analysis.isLive[value] && node.op == Op::Extract && code.nodes[node.operands[0]].op == Op::Load) {
            usedWords_[node.operands[0]] |= 1U << node.immediate;
        }
    }
    llvm::FastMathFlags flags;
    flags.setAllowContract(code.mayContract);
    ir_.setFastMathFlags(flags);
}

size_t Emitter::run() {
    functionFor(0);
    for (bool foundMore = true; std::exchange(foundMore, false);) {
        for (uint32_t index = 0; index < functions_.size(); ++index) {
            if (functions_[index] == nullptr || !functions_[index]->empty()) continue;
            emitFunction(index);
            foundMore = true;
        }
    }
    return resumptions_.empty() ? 0 : makeResumable();
}

Parts Emitter::get(Value value) {
    const Node& node = code_.nodes[value];
    if (node.region != invariantRegion) return values_[value];
    if (node.op == Op::Undefined) return ir_.arbitrary(node.type, false);
    llvm::Type* type = ir_.scalarType(node.type);
    if (node.op == Op::Constant)
        return {ir_.CreateBitCast(ir_.getIntN(type->getScalarSizeInBits(), node.immediate), type)};
    if (node.type != Type::Bool) return {loadFromFrame(type, inputPositions_.at(value))};
    return {ir_.CreateIsNotNull(loadFromFrame(ir_.getInt32Ty(), inputPositions_.at(value)))};
}

Parts Emitter::getVector(Value value) {
    if (isVarying(value)) return values_[value];
    if (code_.nodes[value].op == Op::Undefined) return ir_.arbitrary(code_.nodes[value].type, true);
    Parts& broadcast = broadcasts_[{ir_.GetInsertBlock(), value}];
    if (broadcast.empty()) broadcast = ir_.spread(get(value));
    return broadcast;
}

llvm::Value* Emitter::loadFromFrame(llvm::Type* type, size_t position) {
    llvm::Value* address = ir_.CreateConstInBoundsGEP1_64(ir_.getInt64Ty(), function_->getArg(frameArgument), position);
    llvm::LoadInst* load = ir_.CreateLoad(type, address);
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(ir_.getContext(), {}));
    return load;
}

void Emitter::appendTypes(std::vector<llvm::Type*>& types, Value value) {
    types.insert(types.end(), isVarying(value) ? ir_.shape.registers : 1,
                 ir_.typeOf(code_.nodes[value].type, isVarying(value)));
}

// Any function but the entry point takes the mask and its live parameters, and returns the results that are used.
llvm::Function* Emitter::functionFor(uint32_t index) {
    if (functions_[index] != nullptr) return functions_[index];
    const Function& source = code_.functions[index];
    const bool isEntry = index == 0;
    std::vector<llvm::Type*> parameters(commonArguments, ir_.getPtrTy());
    parameters.insert(parameters.end(), isEntry ? 4 : ir_.shape.registers,
                      isEntry ? ir_.getInt32Ty() : ir_.typeOf(Type::Bool, true));
    for (const Value parameter : source.parameters) {
        if (analysis_.isLive[parameter]) appendTypes(parameters, parameter);
    }
    std::vector<llvm::Type*> results;
    for (size_t result = 0; result < source.results.size(); ++result) {
        if (analysis_.usedResults[index][result]) appendTypes(results, source.results[result]);
    }

    llvm::Type* returned = results.empty() ? ir_.getVoidTy() : llvm::StructType::get(ir_.getContext(), results);
    llvm::Function* function =
        llvm::Function::Create(llvm::FunctionType::get(returned, parameters, false),
                               isEntry ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage,
                               isEntry ? entryPointName : "shared", module_);
    function->setDoesNotThrow();
    function->addFnAttr("min-legal-vector-width", std::to_string(ir_.shape.registerLanes * 32));
    function->addFnAttr("probe-stack", "inline-asm");
    function->addDereferenceableParamAttr(frameArgument, 8 * (frame::firstInput(code_) + analysis_.inputs.size()));
    function->addParamAttr(scratchArgument, llvm::Attribute::NoAlias);
    return functions_[index] = function;
}

void Emitter::emitFunction(uint32_t index) {
    const Function& source = code_.functions[index];
    function_ = functions_[index];
    stopped_ = nullptr;
    ir_.SetInsertPoint(llvm::BasicBlock::Create(ir_.getContext(), "", function_));

    unsigned argument = commonArguments;
    const auto take = [&](bool varies) {
        Parts parts(varies ? ir_.shape.registers : 1);
        for (llvm::Value*& part : parts) part = function_->getArg(argument++);
        return parts;
    };
    mask_ = index == 0 ? ir_.spread(Parts{ir_.getTrue()}) : take(true);
    for (const Value parameter : source.parameters) {
        if (analysis_.isLive[parameter]) values_[parameter] = take(isVarying(parameter));
    }
    // Calls can multiply into a long wait without a single loop.
    if (index != 0) returnIfStopped();
    emitBody(source.body);

    Parts results;
    for (size_t result = 0; result < source.results.size(); ++result) {
        if (analysis_.usedResults[index][result]) results.append(get(source.results[result]));
    }
    if (results.empty()) {
        ir_.CreateRetVoid();
    } else {
        ir_.CreateAggregateRet(results.data(), results.size());
    }
}

void Emitter::emitCall(Value call) {
    const Node& node = code_.nodes[call];
    const Function& callee = code_.functions[node.immediate];
    Parts arguments = {function_->getArg(frameArgument), function_->getArg(scratchArgument)};
    arguments.append(mask_);
    for (size_t index = 0; index < callee.parameters.size(); ++index) {
        const Value parameter = callee.parameters[index];
        if (analysis_.isLive[parameter]) arguments.append(getAs(node.operands[index], isVarying(parameter)));
    }
    llvm::Value* returned = ir_.CreateCall(functionFor(node.immediate), arguments);

    std::vector<Parts>& results = bundles_[call];
    results.resize(callee.results.size());
    unsigned field = 0;
    for (size_t index = 0; index < results.size(); ++index) {
        if (!analysis_.usedResults[node.immediate][index]) continue;
        results[index].resize(isVarying(callee.results[index]) ? ir_.shape.registers : 1);
        for (llvm::Value*& part : results[index]) part = ir_.CreateExtractValue(returned, field++);
    }
}

void Emitter::emitBody(RegionId region) {
    const std::span<const Value> body = analysis_.regions[region].body;
    for (size_t index = 0; index < body.size(); ++index) {
        const Value value = body[index];
        const Node& node = code_.nodes[value];
        limitBlockLength();
        switch (node.op) {
            case Op::Parameter: break;
            case Op::When: emitWhen(node); break;
            case Op::Loop: emitLoop(node); break;
            case Op::Call: emitCall(value); break;
            case Op::Extract: values_[value] = bundles_.at(node.operands[0])[node.immediate]; break;
            case Op::Load: emitLoads(body.subspan(index)); break;
            case Op::Lookup:
                values_[value] = {
                    ir_.CreateBitCast(loadScalars(node, get(node.operands[0])[0])[0], ir_.scalarType(node.type))};
                break;
            case Op::Store: emitStore(node); break;
            case Op::Atomic: values_[value] = emitAtomic(node); break;
            case Op::Barrier: emitBarrier(); break;
            case Op::ScratchLoad: values_[value] = emitScratchLoad(node); break;
            case Op::ScratchStore: emitScratchStore(node); break;
            case Op::ScratchClear: emitScratchClear(node); break;
            default: values_[value] = emitOperation(value);
        }
    }
}

Parts Emitter::openPhis(const Parts& first, llvm::BasicBlock* from) {
    Parts phis;
    for (llvm::Value* part : first) {
        llvm::PHINode* phi = ir_.CreatePHI(part->getType(), 2);
        phi->addIncoming(part, from);
        phis.push_back(phi);
    }
    return phis;
}

void Emitter::closePhis(const Parts& phis, const Parts& second) {
    for (size_t index = 0; index < phis.size(); ++index) {
        llvm::cast<llvm::PHINode>(phis[index])->addIncoming(second[index], ir_.GetInsertBlock());
    }
}

void Emitter::emitWhen(const Node& when) {
    const RegionPlan& plan = analysis_.regions[when.immediate];
    const Value condition = when.operands[0];
    const bool diverges = isVarying(condition);
    const Parts outerMask = mask_;
    if (diverges) mask_ = ir_.both(mask_, get(condition));

    const auto merged = [&](Value merge) {
        const std::vector<Value>& operands = code_.nodes[merge].operands;
        const bool varies = isVarying(merge);
        Parts inside = getAs(operands[1], varies);
        if (!diverges || code_.nodes[operands[2]].op == Op::Undefined) return inside;
        return ir_.choose(get(condition), inside, getVector(operands[2]));
    };

    if (diverges && plan.cost < leastCostWorthSkipping) {
        emitBody(when.immediate);
        for (const Value merge : plan.results) values_[merge] = merged(merge);
        mask_ = outerMask;
        return;
    }

    std::vector<Parts> skipped;
    skipped.reserve(plan.results.size());
    for (const Value merge : plan.results) skipped.push_back(getAs(code_.nodes[merge].operands[2], isVarying(merge)));
    llvm::BasicBlock* before = ir_.GetInsertBlock();
    llvm::BasicBlock* body = ir_.newBlock();
    llvm::BasicBlock* after = ir_.newBlock();
    ir_.CreateCondBr(diverges ? ir_.any(mask_) : get(condition)[0], body, after);
    ir_.SetInsertPoint(after);
    for (size_t index = 0; index < skipped.size(); ++index)
        values_[plan.results[index]] = openPhis(skipped[index], before);

    ir_.SetInsertPoint(body);
    emitBody(when.immediate);
    for (const Value merge : plan.results) closePhis(values_[merge], merged(merge));
    ir_.CreateBr(after);
    ir_.SetInsertPoint(after);
    mask_ = outerMask;
}

void Emitter::emitLoop(const Node& loop) {
    const RegionPlan& plan = analysis_.regions[loop.immediate];
    const Value condition = loop.operands[0];
    const bool diverges = isVarying(condition);
    const Parts outerMask = mask_;

    for (const Value phi : plan.phis) values_[phi] = getAs(code_.nodes[phi].operands[0], isVarying(phi));
    for (const Value exit : plan.results)
        values_[exit] = diverges ? ir_.arbitrary(code_.nodes[exit].type, true) : Parts();
    llvm::BasicBlock* before = ir_.GetInsertBlock();
    llvm::BasicBlock* header = ir_.newBlock();
    ir_.CreateBr(header);
    ir_.SetInsertPoint(header);
    for (const Value phi : plan.phis) values_[phi] = openPhis(values_[phi], before);
    for (const Value exit : plan.results) values_[exit] = openPhis(values_[exit], before);
    if (diverges) mask_ = openPhis(mask_, before);

    returnIfStopped();
    emitBody(loop.immediate);

    for (const Value phi : plan.phis) closePhis(values_[phi], getAs(code_.nodes[phi].operands[1], isVarying(phi)));
    for (const Value exit : plan.results) {
        const Value value = code_.nodes[exit].operands[1];
        const Parts latest = diverges ? ir_.choose(mask_, getVector(value), values_[exit]) : get(value);
        closePhis(values_[exit], latest);
        values_[exit] = latest;
    }
    llvm::Value* again = get(condition)[0];
    if (diverges) {
        const Parts staying = ir_.both(mask_, get(condition));
        closePhis(mask_, staying);
        again = ir_.any(staying);
    }
    llvm::BasicBlock* after = ir_.newBlock();
    ir_.CreateCondBr(again, header, after);
    ir_.SetInsertPoint(after);
    mask_ = outerMask;
}

// A plain jump would be merged away, so the block ends in a test that LLVM cannot decide.
void Emitter::limitBlockLength() {
    if (std::exchange(countedBlock_, ir_.GetInsertBlock()) != ir_.GetInsertBlock()) nodesInBlock_ = 0;
    if (++nodesInBlock_ > longestBlock) returnIfStopped();
}

void Emitter::returnIfStopped() {
    if (stopped_ == nullptr) {
        stopped_ = ir_.newBlock();
        llvm::Type* type = function_->getReturnType();
        llvm::ReturnInst::Create(ir_.getContext(), type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type),
                                 stopped_);
    }
    llvm::LoadInst* flag = ir_.CreateLoad(ir_.getInt8Ty(), loadFromFrame(ir_.getPtrTy(), frame::stopFlag), true);
    llvm::BasicBlock* onward = ir_.newBlock();
    ir_.CreateCondBr(ir_.CreateIsNotNull(flag), stopped_, onward,
                     llvm::MDBuilder(ir_.getContext()).createUnlikelyBranchWeights());
    ir_.SetInsertPoint(onward);
}

}  // namespace kiln::cpu
