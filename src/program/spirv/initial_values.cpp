#include <unordered_set>

#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

// glslang passes each argument through a variable named "param", and stores nothing in that of an `out` parameter.
std::unordered_set<Id> findOutArguments(const Module& module) {
    std::unordered_set<Id> arguments;
    for (const Instruction& name : module.debug) {
        if (name.op == spv::OpName && name.stringAt(1) == "param") arguments.insert(name.operands[0]);
    }
    for (const Function& function : module.functions) {
        for (const Instruction& instruction : function) {
            if (instruction.op == spv::OpStore || instruction.op == spv::OpAccessChain) {
                arguments.erase(instruction.operands[0]);
            }
        }
    }
    return arguments;
}

// Local variables that are stored whole before any other use: in the function's first block, or in the only block that
// uses them. glslang copies a constant array to one at each use, and zeroing it first would hide from the driver that
// it is a constant table.
std::unordered_set<Id> findInitialisedVariables(const Function& function) {
    std::unordered_set<Id> unused;
    // With the block of the first store.
    std::unordered_map<Id, int> stored;
    int block = 0;
    for (const Instruction& instruction : function) {
        if (instruction.op == spv::OpLabel) ++block;
        if (instruction.op == spv::OpVariable) unused.insert(instruction.result);
        // A literal that is mistaken for a use only keeps a variable's zero.
        for (size_t at = 0; at < instruction.operands.size() && instruction.op != spv::OpLine; ++at) {
            const Id id = instruction.operands[at];
            if (unused.erase(id) > 0 && instruction.op == spv::OpStore && at == 0) stored[id] = block;
            const auto store = stored.find(id);
            if (store != stored.end() && store->second != 1 && store->second != block) stored.erase(store);
        }
    }
    std::unordered_set<Id> variables;
    for (const auto& [variable, firstBlock] : stored) variables.insert(variable);
    return variables;
}

uint32_t lengthOf(const Module& module, const Instruction& type) {
    if (type.op == spv::OpTypeArray) return static_cast<uint32_t>(module.constantValue(type.operands[1]).value_or(0));
    return type.op == spv::OpTypeVector || type.op == spv::OpTypeMatrix ? type.operands[1] : 0;
}

Id clamped(Rewriter& out, Id index, uint32_t length) {
    Module& module = out.module();
    if (length == 0 || module.constantValue(index)) return index;
    const Id type = out.typeOf(index);
    const Id last = module.intern(spv::OpConstant, type, {length - 1});
    return out.standard(GLSLstd450SClamp, type, {index, module.intern(spv::OpConstant, type, {0}), last});
}

}  // namespace

void zeroVariables(Module& module) {
    const std::unordered_set<Id> outArguments = findOutArguments(module);
    std::unordered_set<Id> initialised;
    for (const Function& function : module.functions) initialised.merge(findInitialisedVariables(function));
    // Stores must wait until a function's variables have all been declared.
    std::vector<Instruction> pending;
    Rewriter::run(module, [&](Rewriter& out, const Instruction& instruction) {
        const auto zero = [&](Id variable) {
            out.store(variable, module.nullConstant(module.pointeeOf(out.typeOf(variable))));
        };
        switch (instruction.op) {
            case spv::OpVariable:
                if (instruction.operands.size() == 1 && !initialised.contains(instruction.result))
                    pending.push_back(instruction);
                return false;
            case spv::OpLine: return false;
            // From a function that ends without a `return`.
            case spv::OpUndef: return out.standFor(instruction, module.nullConstant(instruction.type));
            default: break;
        }
        for (const Instruction& variable : pending) zero(variable.result);
        pending.clear();
        if (instruction.op != spv::OpFunctionCall) return false;
        for (const Id argument : instruction.operands) {
            if (outArguments.contains(argument)) zero(argument);
        }
        return false;
    });
}

void clampIndices(Module& module) {
    Rewriter::run(module, [&](Rewriter& out, Instruction instruction) {
        Words& operands = instruction.operands;
        if (instruction.op == spv::OpVectorExtractDynamic || instruction.op == spv::OpVectorInsertDynamic) {
            operands.back() = clamped(out, operands.back(), module.componentsOf(out.typeOf(operands[0])));
        } else if (instruction.op == spv::OpAccessChain) {
            Id type = module.pointeeOf(out.typeOf(operands[0]));
            for (Id& index : std::span(operands).subspan(1)) {
                const Instruction& composite = module.global(type);
                const bool isStruct = composite.op == spv::OpTypeStruct;
                type = composite.operands[isStruct ? static_cast<size_t>(*module.constantValue(index)) : 0];
                index = clamped(out, index, lengthOf(module, composite));
            }
        }
        out.emit(std::move(instruction));
        return true;
    });
}

}  // namespace kiln::spirv
