#include "program/spirv/call_graph.h"

namespace kiln::spirv {

// With a stack of our own, because call chains can be long.
std::vector<CallGraphNode> callGraphOf(const Module& module) {
    std::unordered_map<Id, size_t> functions;
    for (size_t i = 0; i < module.functions.size(); ++i) functions[module.functions[i].front().result] = i;
    std::vector<CallGraphNode> graph;
    std::unordered_map<Id, size_t> placed;
    for (std::vector<Id> waiting = {module.entryFunction()}; !waiting.empty();) {
        const Id id = waiting.back();
        if (placed.contains(id)) {
            waiting.pop_back();
            continue;
        }
        const size_t depth = waiting.size();
        CallGraphNode node{functions.at(id)};
        for (const Instruction& instruction : module.functions[node.function]) {
            node.length += instruction.op == spv::OpLine ? 0 : 1;
            if (instruction.op != spv::OpFunctionCall) continue;
            if (const auto callee = placed.find(instruction.operands[0]); callee != placed.end()) {
                node.calls.push_back(callee->second);
            } else {
                waiting.push_back(instruction.operands[0]);
            }
        }
        if (waiting.size() > depth) continue;
        placed[id] = graph.size();
        graph.push_back(std::move(node));
    }
    return graph;
}

}  // namespace kiln::spirv
