#include <algorithm>
#include <unordered_set>

#include "program/spirv/call_graph.h"
#include "program/spirv/passes.h"

namespace kiln::spirv {
namespace {

// NVIDIA's compiler takes about a second for each 12,000 instructions.
constexpr double inlinedLengthBudget = 40'000;
// Below this saving, a call is not worth what it costs at run time.
constexpr double leastSaving = 1000;

// Vulkan drivers count on inlining to learn which texture a parameter is.
bool takesTexture(const Module& module, const Function& function) {
    return std::ranges::any_of(function, [&](const Instruction& instruction) {
        if (instruction.op != spv::OpFunctionParameter) return false;
        const Instruction& type = module.global(instruction.type);
        return type.op == spv::OpTypePointer && type.operands[0] == spv::StorageClassUniformConstant;
    });
}

}  // namespace

void removeUnusedFunctions(Module& module) {
    std::unordered_set<Id> used;
    for (const CallGraphNode& node : callGraphOf(module)) used.insert(module.functions[node.function].front().result);
    std::unordered_set<Id> removed;
    std::erase_if(module.functions, [&](const Function& function) {
        if (used.contains(function.front().result)) return false;
        for (const Instruction& instruction : function) removed.insert(instruction.result);
        return true;
    });
    const auto isOfRemoved = [&](const Instruction& remark) {
        return (remark.op == spv::OpName || remark.op == spv::OpDecorate) && removed.contains(remark.operands[0]);
    };
    std::erase_if(module.debug, isOfRemoved);
    std::erase_if(module.decorations, isOfRemoved);
}

void limitInlining(Module& module) {
    const std::vector<CallGraphNode> graph = callGraphOf(module);
    const auto functionAt = [&](size_t node) -> Function& { return module.functions[graph[node].function]; };
    std::vector<bool> mustInline(graph.size());
    for (size_t node = 0; node < graph.size(); ++node) mustInline[node] = takesTexture(module, functionAt(node));
    // Those that the driver compiles once, as they stand.
    std::vector<bool> standsAlone(graph.size());
    standsAlone.back() = true;

    while (true) {
        std::vector<double> lengths(graph.size());
        double total = 0;
        for (size_t node = 0; node < graph.size(); ++node) {
            lengths[node] = static_cast<double>(graph[node].length);
            for (const size_t callee : graph[node].calls) lengths[node] += standsAlone[callee] ? 0 : lengths[callee];
            total += standsAlone[node] ? lengths[node] : 0;
        }
        std::vector<double> copies(graph.size());
        std::vector<double> savings(graph.size());
        for (size_t node = graph.size(); node-- > 0;) {
            if (standsAlone[node]) copies[node] = 1;
            for (const size_t callee : graph[node].calls) copies[callee] += copies[node];
            savings[node] = mustInline[node] ? 0 : (copies[node] - 1) * lengths[node];
        }
        const size_t best = std::ranges::max_element(savings) - savings.begin();
        if (total <= inlinedLengthBudget || savings[best] < leastSaving) return;
        standsAlone[best] = true;
        functionAt(best).front().operands[0] = spv::FunctionControlDontInlineMask;
    }
}

}  // namespace kiln::spirv
