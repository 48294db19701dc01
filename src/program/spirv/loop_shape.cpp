#include "program/spirv/loop_shape.h"

#include <algorithm>

namespace kiln::spirv {
namespace {

// The instructions of the block whose label is at `label`, without the label and without line marks.
std::vector<const Instruction*> blockAt(const Function& function, size_t label) {
    std::vector<const Instruction*> block;
    for (size_t at = label + 1; function[at].op != spv::OpLabel && function[at].op != spv::OpFunctionEnd; ++at) {
        if (function[at].op != spv::OpLine) block.push_back(&function[at]);
    }
    return block;
}

bool mentions(const Instruction& instruction, Id id) {
    return instruction.op != spv::OpLine && std::ranges::count(instruction.operands, id) > 0;
}

std::optional<bool> compare(spv::Op op, double a, double b) {
    switch (op) {
        case spv::OpSLessThan:
        case spv::OpULessThan:
        case spv::OpFOrdLessThan: return a < b;
        case spv::OpSLessThanEqual:
        case spv::OpULessThanEqual:
        case spv::OpFOrdLessThanEqual: return a <= b;
        case spv::OpSGreaterThan:
        case spv::OpFOrdGreaterThan: return a > b;
        case spv::OpSGreaterThanEqual:
        case spv::OpFOrdGreaterThanEqual: return a >= b;
        default: return std::nullopt;
    }
}

std::optional<double> startOf(const Module& module, const Function& function, size_t header, Id counter) {
    for (size_t at = header - 1; function[at].op != spv::OpLabel; --at) {
        if (function[at].op == spv::OpLoad || !mentions(function[at], counter)) continue;
        return function[at].op == spv::OpStore ? module.constantValue(function[at].operands[1]) : std::nullopt;
    }
    return std::nullopt;
}

// Of a continue block that is "counter += constant" and no more.
std::optional<double> stepOf(const Module& module, const std::vector<const Instruction*>& block, Id counter) {
    if (block.size() != 4 || block[0]->op != spv::OpLoad || block[0]->operands[0] != counter ||
        block[2]->op != spv::OpStore || block[2]->operands != Words{counter, block[1]->result}) {
        return std::nullopt;
    }
    const Instruction& change = *block[1];
    const bool adds = change.op == spv::OpIAdd || change.op == spv::OpFAdd;
    const bool subtracts = change.op == spv::OpISub || change.op == spv::OpFSub;
    if ((!adds && !subtracts) || change.operands[0] != block[0]->result) return std::nullopt;
    const std::optional<double> amount = module.constantValue(change.operands[1]);
    return amount && subtracts ? -*amount : amount;
}

std::optional<uint32_t> countTurns(const Module& module, const Function& function, const LoopShape& loop,
                                   const std::unordered_map<Id, size_t>& labels, uint32_t maxTurns) {
    const Words& marker = function[loop.marker].operands;
    const auto test = blockAt(function, labels.at(function[loop.marker + 1].operands[0]));
    if (test.size() != 3 || test[0]->op != spv::OpLoad || test[1]->operands.size() != 2 ||
        test[1]->operands[0] != test[0]->result || test[2]->op != spv::OpBranchConditional ||
        test[2]->operands[0] != test[1]->result || test[2]->operands[2] != marker[0]) {
        return std::nullopt;
    }
    const Id counter = test[0]->operands[0];
    const auto isLocal = [&](const Instruction& found) {
        return found.op == spv::OpVariable && found.result == counter;
    };
    const auto changes = std::count_if(&function[loop.header], &function[loop.end], [&](const Instruction& inside) {
        return inside.op != spv::OpLoad && mentions(inside, counter);
    });
    const std::optional<double> start = startOf(module, function, loop.header, counter);
    const std::optional<double> step = stepOf(module, blockAt(function, labels.at(marker[1])), counter);
    const std::optional<double> bound = module.constantValue(test[1]->operands[1]);
    if (changes != 1 || !start || !step || !bound || std::ranges::none_of(function, isLocal)) return std::nullopt;

    // Within this range a float counts as exactly as an integer, and an integer cannot wrap.
    constexpr double exactRange = 1 << 24;
    double value = *start;
    for (uint32_t turns = 0; turns <= maxTurns && std::abs(value) < exactRange; ++turns) {
        const std::optional<bool> goesOn = compare(test[1]->op, value, *bound);
        if (!goesOn) break;
        if (!*goesOn) return turns;
        value = static_cast<float>(value + *step);
    }
    return std::nullopt;
}

}  // namespace

std::vector<LoopShape> findLoops(const Module& module, const Function& function, uint32_t maxTurns) {
    std::unordered_map<Id, size_t> labels;
    for (size_t at = 0; at < function.size(); ++at) {
        if (function[at].op == spv::OpLabel) labels[function[at].result] = at;
    }
    std::vector<LoopShape> loops;
    size_t label = 0;
    for (size_t at = 0; at < function.size(); ++at) {
        if (function[at].op == spv::OpLabel) label = at;
        if (function[at].op != spv::OpLoopMerge) continue;
        const Id merge = function[at].operands[0];
        LoopShape loop{label, at, labels.at(merge)};
        loop.turns = countTurns(module, function, loop, labels, maxTurns);
        loop.leavesEarly = std::any_of(&function[at], &function[loop.end], [&](const Instruction& inside) {
            return inside.op == spv::OpReturn || inside.op == spv::OpReturnValue ||
                   (inside.op == spv::OpBranch && inside.operands[0] == merge);
        });
        loops.push_back(loop);
    }
    return loops;
}

}  // namespace kiln::spirv
