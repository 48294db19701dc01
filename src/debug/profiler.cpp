// Each basic block has a counter, and a cost for each of its lines that is known beforehand.

#include "debug/profiler.h"

#include <algorithm>

#include "debug/probes/operations.h"
#include "debug/probes/probe_writer.h"
#include "debug/probes/step_sites.h"

namespace kiln::debug {
namespace {

// Adding to the totals takes atomic operations, so in a large picture only some tiles do.
constexpr size_t mostSampledInvocations = 150'000;
constexpr uint32_t bufferAccessCost = 6;

}  // namespace

class Profiler::Counters {
public:
    explicit Counters(const ShaderCode& code) : code_(code), writer_(code), cost_(writer_.newGlobal(word())) {
        writer_.atEnd([this](Rewriter& out) {
            writer_.call(out, "kilnSaveCost", {writer_.load(out, cost_)});
            writer_.call(out, "kilnAddToTotal", {constant(0), constant(1)});
        });
        for (const StepSite& step : findStepSites(code)) {
            if (step.site.kind == Site::Kind::Enter) enter(step);
            if (step.site.kind == Site::Kind::Iteration) countIterations(step);
            if (step.site.kind == Site::Kind::Return) returns_.push_back(step.at);
        }
        for (size_t function = 0; function < code.functions().size(); ++function) countBlocks(function);
        for (const At at : returns_) leave(at);
    }

    Pass finish() { return writer_.finish(); }
    size_t totalCount() const { return totalCount_; }

    void addTo(Profile& profile, const std::vector<uint32_t>& tallies, double invocations) const {
        const auto raw = [&](uint32_t total) {
            return uint64_t{tallies[total * 2 + 1]} << 32 | tallies[size_t{total} * 2];
        };
        const double scale = invocations / static_cast<double>(std::max<uint64_t>(raw(0), 1));
        const auto scaled = [&](uint32_t total) { return static_cast<double>(raw(total)) * scale; };
        const auto entryOf = [&](size_t index) -> Profile::Function& {
            const ShaderFunction& function = code_.functions()[index];
            Profile::Function& entry = profile.functions[{function.place, function.name}];
            entry.name = function.name;
            return entry;
        };
        for (const Block& block : blocks_) {
            for (const auto& [line, cost] : block.costs) {
                const double spent = scaled(block.runs) * cost;
                if (spent == 0) continue;
                profile.cost += spent;
                profile.lines[line] += spent;
                if (code_.functions()[block.function].isUsers) entryOf(block.function).ownCost += spent;
            }
        }
        for (const auto& [index, function] : functions_) {
            if (raw(function.calls.total) == 0) continue;
            entryOf(index).calls += scaled(function.calls.total);
            entryOf(index).totalCost += scaled(function.cost.total);
        }
        for (const Loop& loop : loops_) {
            if (raw(loop.entries) == 0) continue;
            Profile::Loop& entry = profile.loops[loop.place];
            entry.entries += scaled(loop.entries);
            entry.iterations += scaled(loop.iterations);
            entry.mostIterations = std::max(entry.mostIterations, raw(loop.most));
        }
    }

private:
    // A variable of each invocation, and the total that it goes to.
    struct Counter {
        Id variable = 0;
        uint32_t total = 0;
    };

    struct Block {
        size_t function = 0;
        uint32_t runs = 0;
        std::map<SourceLine, uint32_t> costs;
    };

    struct Function {
        Counter calls;
        Counter cost;
        Id costAtEntry = 0;
    };

    struct Loop {
        SourceLine place;
        uint32_t entries = 0;
        uint32_t iterations = 0;
        uint32_t most = 0;
    };

    Id word() { return writer_.module().uintType(); }
    Id constant(uint32_t value) { return writer_.module().uintConstant(value); }

    Counter newCounter(const char* saver = "kilnAddToTotal") {
        const Counter counter{writer_.newGlobal(word()), totalCount_++};
        writer_.atEnd([this, counter, saver](Rewriter& out) {
            writer_.call(out, saver, {constant(counter.total), writer_.load(out, counter.variable)});
        });
        return counter;
    }

    void addBefore(At at, Id variable, uint32_t amount) {
        writer_.before(at, [=, this](Rewriter& out) { writer_.update(out, variable, spv::OpIAdd, constant(amount)); });
    }

    void enter(const StepSite& step) {
        const Function function{newCounter(), newCounter(), writer_.newLocal(step.at.function, word())};
        functions_[step.at.function] = function;
        addBefore(step.at, function.calls.variable, 1);
        writer_.before(step.at,
                       [=, this](Rewriter& out) { out.store(function.costAtEntry, writer_.load(out, cost_)); });
    }

    void leave(At at) {
        writer_.before(at, [this, function = functions_.at(at.function)](Rewriter& out) {
            const Id spent = out.binary(spv::OpISub, writer_.load(out, cost_), writer_.load(out, function.costAtEntry));
            writer_.update(out, function.cost.variable, spv::OpIAdd, spent);
        });
    }

    void countIterations(const StepSite& step) {
        const Counter entries = newCounter();
        const Counter iterations = newCounter();
        const Counter most = newCounter("kilnRaiseTotal");
        const Id count = writer_.newLocal(step.at.function, word());
        loops_.push_back({step.site.place, entries.total, iterations.total, most.total});
        addBefore(step.loopEntry, entries.variable, 1);
        writer_.before(step.loopEntry, [=, this](Rewriter& out) { out.store(count, constant(0)); });
        addBefore(step.at, iterations.variable, 1);
        writer_.before(step.at, [=, this](Rewriter& out) {
            const Id now = writer_.update(out, count, spv::OpIAdd, constant(1));
            out.store(most.variable, out.standard(GLSLstd450UMax, word(), {writer_.load(out, most.variable), now}));
        });
    }

    void countBlocks(size_t function) {
        for (At at{function, 0}; code_[at].op != spv::OpFunctionEnd;) {
            const At label = at;
            Block block{function};
            uint32_t sum = 0;
            do {
                const SourceLine line = code_.lineOf(at);
                const uint32_t cost = line.file ? costOf(at) : 0;
                if (cost > 0) block.costs[line] += cost;
                sum += cost;
                at = at.next();
            } while (code_[at].op != spv::OpLabel && code_[at].op != spv::OpFunctionEnd);
            if (sum == 0) continue;
            const Counter runs = newCounter();
            block.runs = runs.total;
            blocks_.push_back(std::move(block));
            addBefore(code_.startOfBlock(label), runs.variable, 1);
            addBefore(code_.startOfBlock(label), cost_, sum);
        }
    }

    // A built-in function costs as much as all of its code, at the line that calls it.
    uint32_t costOf(At at) {
        const Instruction& instruction = code_[at];
        if (instruction.op == spv::OpFunctionCall) {
            const size_t callee = code_.functionNumbered(instruction.operands[0]);
            if (code_.functions()[callee].isUsers) return 0;
            if (!builtInCosts_.contains(callee)) {
                uint32_t sum = 0;
                for (At inner{callee, 0}; code_[inner].op != spv::OpFunctionEnd; inner = inner.next())
                    sum += costOf(inner);
                builtInCosts_[callee] = sum;
            }
            return builtInCosts_.at(callee);
        }
        if (instruction.op == spv::OpLoad || instruction.op == spv::OpStore) {
            const Instruction& pointer = code_.module().global(code_.definitionOf(instruction.operands[0]).type);
            return pointer.op == spv::OpTypePointer && pointer.operands[0] == spv::StorageClassStorageBuffer
                       ? bufferAccessCost
                       : 0;
        }
        const Operation operation = operationOf(instruction);
        if (operation.costEach == 0) return operation.costOnce;
        size_t components = code_.typeOf(instruction.type)->scalarCount;
        for (const size_t operand : instruction.idOperands) {
            if (instruction.op == spv::OpExtInst && operand == 0) continue;
            components =
                std::max(components, code_.typeOf(code_.definitionOf(instruction.operands[operand]).type)->scalarCount);
        }
        return operation.costEach * components + operation.costOnce;
    }

    const ShaderCode& code_;
    ProbeWriter writer_;
    Id cost_;
    // The first total counts the invocations that add to the others.
    uint32_t totalCount_ = 1;
    std::vector<Block> blocks_;
    std::map<size_t, Function> functions_;
    std::vector<Loop> loops_;
    std::vector<At> returns_;
    std::map<size_t, uint32_t> builtInCosts_;
};

Profiler::Profiler(const Target& target)
    : target_(target), counters_(std::make_unique<Counters>(target.code())), kernel_(target, counters_->finish()) {}

Profiler::~Profiler() = default;

void Profiler::measure(const PassRun& run, Profile& profile, ValueField* heat) const {
    const size_t invocations = target_.invocationsIn(run.extent).area();
    // The tiles that are sampled would line up in columns at a stride that 5 divides.
    auto stride = static_cast<uint32_t>(divideRoundingUp(invocations, mostSampledInvocations));
    if (stride % 5 == 0) ++stride;
    const ProbeResult result =
        kernel_.run(run, {.tileStride = stride, .tallyWords = counters_->totalCount() * 2, .recordWords = invocations});
    counters_->addTo(profile, result.tallies, static_cast<double>(invocations));
    if (!heat) return;
    *heat = {target_.pictureSizeOf(run.extent)};
    for (const uint32_t invocation : target_.invocationsAsPicture(run.extent))
        heat->values.push_back({static_cast<float>(result.records[invocation])});
    heat->hasValue.assign(heat->values.size(), true);
}

}  // namespace kiln::debug
