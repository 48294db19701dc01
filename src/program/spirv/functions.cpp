#include <unordered_set>

#include "program/spirv/call_graph.h"
#include "program/spirv/passes.h"

namespace kiln::spirv {

void removeUnusedFunctions(Module& module) {
    std::unordered_set<Id> used;
    for (const CallGraphNode& node : callGraphOf(module)) used.insert(module.functions[node.function].front().result);
    std::unordered_set<Id> removed;
    std::erase_if(module.functions, [&](const Function& function) {
        if (used.contains(function.front().result)) return false;
        for (const Instruction& instruction : function) removed.insert(instruction.result);
        return true;
    });
    const auto isOfRemoved = [&](const Instruction& annotation) {
        return (annotation.op == spv::OpName || annotation.op == spv::OpDecorate) &&
               removed.contains(annotation.operands[0]);
    };
    std::erase_if(module.debug, isOfRemoved);
    std::erase_if(module.decorations, isOfRemoved);
}

}  // namespace kiln::spirv
