#include "program/spirv/size_limits.h"

#include "core/diagnostic.h"
#include "program/spirv/call_graph.h"

namespace kiln::spirv {
namespace {

// Counts are doubles, so that no product overflows.
constexpr double maxNumbersInVariable = 65'536;
constexpr double maxInlinedInstructions = 10'000'000;

std::unordered_map<Id, double> countNumbersInTypes(const Module& module) {
    std::unordered_map<Id, double> numbers;
    for (const Instruction& type : module.globals()) {
        const Words& operands = type.operands;
        switch (type.op) {
            case spv::OpTypeBool:
            case spv::OpTypeInt:
            case spv::OpTypeFloat: numbers[type.result] = 1; break;
            case spv::OpTypeVector:
            case spv::OpTypeMatrix: numbers[type.result] = numbers[operands[0]] * operands[1]; break;
            case spv::OpTypeArray:
                numbers[type.result] = numbers[operands[0]] * module.constantValue(operands[1]).value_or(1);
                break;
            case spv::OpTypeStruct:
                for (const Id member : operands) numbers[type.result] += numbers[member];
                break;
            default: break;
        }
    }
    return numbers;
}

void checkVariables(const Module& module) {
    std::unordered_map<Id, double> numbers = countNumbersInTypes(module);
    const auto check = [&](const Instruction& variable) {
        if (variable.op != spv::OpVariable) return;
        const bool isOwn =
            variable.operands[0] == spv::StorageClassFunction || variable.operands[0] == spv::StorageClassPrivate;
        if (const double count = numbers[module.pointeeOf(variable.type)]; isOwn && count > maxNumbersInVariable) {
            fail("'{}' holds {:.0f} numbers; the limit for an array or a structure is {:.0f}",
                 module.nameOf(variable.result), count, maxNumbersInVariable);
        }
    };
    for (const Instruction& global : module.globals()) check(global);
    for (const Function& function : module.functions) {
        for (const Instruction& instruction : function) check(instruction);
    }
}

void checkInlinedLength(const Module& module) {
    std::vector<double> lengths;
    for (const CallGraphNode& node : callGraphOf(module)) {
        auto length = static_cast<double>(node.length);
        for (const size_t callee : node.calls) length += lengths[callee];
        if (length > maxInlinedInstructions) {
            fail("'{}' has more than {:.0f} instructions once its calls are inlined; call functions from loops instead",
                 module.nameOf(module.functions[node.function].front().result), maxInlinedInstructions);
        }
        lengths.push_back(length);
    }
}

}  // namespace

void checkSizeLimits(const Module& module) {
    checkVariables(module);
    checkInlinedLength(module);
}

}  // namespace kiln::spirv
