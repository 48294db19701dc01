// Every turn of every loop adds one to a counter. A loop that is known to be short needs no test of the counter, and
// if it always runs to its end its turns are added at once. That leaves the small loops of noise functions as they
// were written, for drivers to unroll.

#include <algorithm>
#include <limits>

#include "program/spirv/call_graph.h"
#include "program/spirv/loop_shape.h"
#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

// The most turns, nested loops and calls included, that may pass without a test.
constexpr uint32_t shortLoopTurns = 4096;
constexpr double unbounded = std::numeric_limits<double>::infinity();

class TurnBounds {
public:
    explicit TurnBounds(const Module& module) {
        for (const Function& function : module.functions) {
            functions_[function.front().result] = {&function, findLoops(module, function, shortLoopTurns)};
        }
    }

    const std::vector<LoopShape>& loopsOf(Id function) const { return functions_.at(function).loops; }

    double ofLoop(Id function, const LoopShape& loop) {
        if (!loop.turns) return unbounded;
        return *loop.turns == 0 ? 0 : *loop.turns * (1 + ofRange(function, loop.marker + 1, loop.end));
    }

private:
    struct Summary {
        const Function* code = nullptr;
        std::vector<LoopShape> loops;
        std::optional<double> turns;
    };

    double ofRange(Id function, size_t begin, size_t end) {
        const Summary& summary = functions_.at(function);
        double turns = 0;
        for (size_t at = begin; at < end; ++at) {
            const Instruction& instruction = (*summary.code)[at];
            if (instruction.op == spv::OpFunctionCall) turns += ofFunction(instruction.operands[0]);
            if (instruction.op != spv::OpLoopMerge) continue;
            const LoopShape& loop = *std::ranges::lower_bound(summary.loops, at, {}, &LoopShape::marker);
            turns += ofLoop(function, loop);
            at = loop.end;
        }
        return turns;
    }

    double ofFunction(Id function) {
        Summary& summary = functions_.at(function);
        if (!summary.turns) summary.turns = ofRange(function, 0, summary.code->size());
        return *summary.turns;
    }

    std::unordered_map<Id, Summary> functions_;
};

// What to put in front of an instruction.
struct Insertion {
    enum class Kind { Count, CountAndTest };

    Kind kind = Kind::Count;
    uint32_t turns = 1;
    Id merge = 0;
    uint32_t loopNumber = 0;
    Id counter = 0;
};

class Barriers {
public:
    explicit Barriers(const Module& module) {
        for (const CallGraphNode& node : callGraphOf(module)) {
            const Function& function = module.functions[node.function];
            if (areIn(function)) functions_.insert(function.front().result);
        }
    }

    // Or in what it calls.
    bool areIn(std::span<const Instruction> code) const {
        return std::ranges::any_of(code, [&](const Instruction& instruction) {
            return instruction.op == spv::OpControlBarrier ||
                   (instruction.op == spv::OpFunctionCall && functions_.contains(instruction.operands[0]));
        });
    }

private:
    std::set<Id> functions_;
};

int lineBefore(const Function& function, size_t at) {
    while (at > 0 && function[at].op != spv::OpLine) --at;
    return function[at].op == spv::OpLine ? static_cast<int>(function[at].operands[1]) : 0;
}

Id count(Rewriter& out, Id steps, uint32_t turns) {
    Module& module = out.module();
    const Id sum =
        out.binary(spv::OpIAdd, out.value(spv::OpLoad, module.uintType(), {steps}), module.uintConstant(turns));
    out.store(steps, sum);
    return sum;
}

// Goes between a loop's header and the block that it branched to, which glslang never gives an OpPhi.
void insertTest(Rewriter& out, const Insertion& insertion, Id maxSteps, Id overrun) {
    Module& module = out.module();
    const Id test = module.newId();
    const Id leave = module.newId();
    const Id stay = module.newId();
    out.emit({spv::OpBranch, 0, 0, {test}});
    out.emit({spv::OpLabel, 0, test});
    const Id limit = out.value(spv::OpLoad, module.uintType(), {maxSteps});
    const Id isOver = out.value(spv::OpUGreaterThan, module.boolType(), {count(out, insertion.counter, 1), limit});
    out.emit({spv::OpSelectionMerge, 0, 0, {stay, spv::SelectionControlMaskNone}});
    out.emit({spv::OpBranchConditional, 0, 0, {isOver, leave, stay}});
    out.emit({spv::OpLabel, 0, leave});
    out.call(overrun, module.voidType(), {module.uintConstant(insertion.loopNumber)});
    out.emit({spv::OpBranch, 0, 0, {insertion.merge}});
    out.emit({spv::OpLabel, 0, stay});
}

}  // namespace

std::vector<int> guardLoops(Module& module) {
    const Id steps = module.named("kilnSteps");
    const Id maxSteps = module.named("kilnMaxSteps");
    const Id overrun = module.named("kilnOverrun");
    const Id probe = module.named("kilnLoopsAreCut");

    std::vector<int> lines;
    std::unordered_map<const Instruction*, Insertion> insertions;
    TurnBounds bounds(module);
    const Barriers barriers(module);
    for (const Function& function : module.functions) {
        const Id id = function.front().result;
        if (id == probe) continue;
        for (const LoopShape& loop : bounds.loopsOf(id)) {
            const Words& marker = function[loop.marker].operands;
            if (bounds.ofLoop(id, loop) > shortLoopTurns) {
                lines.push_back(lineBefore(function, loop.marker));
                const bool isOfGroup = barriers.areIn(std::span(function).subspan(loop.header, loop.end - loop.header));
                insertions[&function[loop.marker + 1]] = {Insertion::Kind::CountAndTest, 1, marker[0],
                                                          static_cast<uint32_t>(lines.size()),
                                                          isOfGroup ? module.named("kilnGroupSteps") : steps};
            } else if (loop.leavesEarly) {
                insertions[&function[loop.marker]] = {};
            } else {
                insertions[&function[loop.header - 1]] = {Insertion::Kind::Count, *loop.turns};
            }
        }
    }

    Rewriter::run(module, [&](Rewriter& out, const Instruction& instruction) {
        // The end of a loop that never ends can now be reached.
        if (instruction.op == spv::OpUnreachable) out.returnZero();
        if (const auto found = insertions.find(&instruction); found != insertions.end()) {
            if (found->second.kind == Insertion::Kind::Count) {
                count(out, steps, found->second.turns);
            } else {
                insertTest(out, found->second, maxSteps, overrun);
            }
        }
        return instruction.op == spv::OpUnreachable || instruction.op == spv::OpLine || instruction.op == spv::OpNoLine;
    });
    return lines;
}

}  // namespace kiln::spirv
