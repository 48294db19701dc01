#include <algorithm>

#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

using enum spv::Op;

// Keeps the translator's own recursion well inside a thread's stack.
constexpr int maxWalkDepth = 1200;

// Unrolling is limited by LLVM's time, about 0.1 ms an operation, and by the 4,096 entries of the micro-op cache.
constexpr int maxUnrolledTurns = 64;
constexpr int alwaysUnrolledWork = 160;
constexpr int maxUnrolledWork = 1200;

// After so many tries at finding the variables that a loop changes, all are assumed to.
constexpr int maxPhiGuesses = 6;

// Adds the slots that differ, and says whether any was new.
bool noteChanges(std::set<uint32_t>& changed, const Slots& before, const Slots& after) {
    const size_t known = changed.size();
    for (uint32_t slot = 0; slot < before.size(); ++slot) {
        if (before[slot] != after[slot]) changed.insert(slot);
    }
    return changed.size() > known;
}

}  // namespace

// Runs from `label` until every lane has reached a stop or returned.
Exits Translator::walk(Id label) {
    if (++walkDepth_ > maxWalkDepth) fail("the shader nests branches and calls too deeply for the CPU engine");
    Exits exits;
    for (;;) {
        if (std::ranges::find(frame_->stops, label) != frame_->stops.end()) {
            exits = leaveFor(label);
            break;
        }
        const Block& block = module().block(label);
        if (block.merge != 0) frame_->stops.push_back(block.merge);
        exits = block.continueTarget != 0 ? runLoop(label) : runBlock(label);
        if (block.merge != 0) frame_->stops.pop_back();

        const Id next = block.terminator.opcode == OpBranch && block.merge == 0 ? block.terminator[0] : block.merge;
        if (next == 0 || !exits.contains(next)) break;
        if (exits.size() > 1) {
            resume(exits, next, [&] { return walk(next); });
            break;
        }
        slots_ = std::move(exits[next].slots);
        label = next;
    }
    --walkDepth_;
    return exits;
}

Exits Translator::leaveFor(Id label) {
    Exits exits;
    exits[label] = {builder_.boolean(true), std::move(slots_)};
    return exits;
}

// Runs one block and, if it ends in a choice, each of the ways on from it.
Exits Translator::runBlock(Id label) {
    const Block& block = module().block(label);
    for (const Instruction& phi : block.phis) operand(phi.result).scalars = load(operand(phi.result).pointer);
    for (const Instruction& instruction : block.body) execute(instruction);

    const Instruction& last = block.terminator;
    std::vector<std::pair<Id, Value>> edges;
    switch (last.opcode) {
        case OpBranch: return branch(label, {{last[0], builder_.boolean(true)}});
        case OpBranchConditional:
            edges = {{last[1], scalar(last[0])}, {last[2], builder_.apply(Op::Not, scalar(last[0]))}};
            break;
        case OpSwitch: {
            if (builder_.typeOf(scalar(last[0])) != Type::Int) fail("the CPU engine switches only on 32-bit integers");
            Value anyCase = builder_.boolean(false);
            for (size_t index = 2; index < last.operands.size(); index += 2) {
                const Value matches = builder_.apply(Op::Equal, scalar(last[0]), builder_.integer(last[index]));
                edges.emplace_back(last[index + 1], matches);
                anyCase = builder_.apply(Op::Or, anyCase, matches);
            }
            edges.emplace_back(last[1], builder_.apply(Op::Not, anyCase));
            break;
        }
        case OpReturnValue: std::ranges::copy(scalars(last[0]), slots_.begin() + frame_->resultBegin); [[fallthrough]];
        default: slots_.resize(frame_->resultEnd); return leaveFor(returnLabel);
    }

    Exits exits = branch(label, edges);
    const size_t outerStops = frame_->stops.size();
    // The cases of a switch are stops for each other, since one may fall through to the next.
    std::vector<Id> arms;
    for (const auto& [target, condition] : edges) {
        if (std::ranges::find(frame_->stops, target) != frame_->stops.end()) continue;
        arms.push_back(target);
        frame_->stops.push_back(target);
    }
    for (;;) {
        const auto arm = std::ranges::find_if(arms, [&](Id target) { return exits.contains(target); });
        if (arm == arms.end()) break;
        const size_t ownStop = outerStops + (arm - arms.begin());
        frame_->stops[ownStop] = returnLabel;
        resume(exits, *arm, [&] { return walk(*arm); });
        frame_->stops[ownStop] = *arm;
    }
    frame_->stops.resize(outerStops);
    return exits;
}

Exits Translator::branch(Id from, const std::vector<std::pair<Id, Value>>& edges) {
    // An OpPhi is a variable, which is written on the way to its block.
    for (const auto& [target, condition] : edges) {
        for (const Instruction& phi : module().block(target).phis) {
            for (size_t index = 0; index < phi.operands.size(); index += 2) {
                if (phi[index + 1] == from) store(operand(phi.result).pointer, scalars(phi[index]));
            }
        }
    }
    if (edges.size() == 1) return leaveFor(edges[0].first);

    Exits exits;
    for (const auto& [target, condition] : edges) {
        if (builder_.constantBits(condition) == 0) continue;
        const auto [exit, isNew] = exits.try_emplace(target, Exit{condition, slots_});
        if (!isNew) exit->second.condition = builder_.apply(Op::Or, exit->second.condition, condition);
    }
    return exits;
}

// Runs `body` for the lanes that are waiting at `label`, and adds them to the exits that they then take.
void Translator::resume(Exits& exits, Id label, const std::function<Exits()>& body) {
    auto waiting = exits.extract(label);
    if (waiting.empty()) return;
    slots_ = std::move(waiting.mapped().slots);
    if (exits.empty()) {
        exits = body();
        return;
    }

    builder_.openRegion(false);
    Exits taken = body();
    const Value when = builder_.closeRegion(waiting.mapped().condition);
    for (auto& [target, exit] : taken) {
        const auto [joined, isFirst] = exits.try_emplace(target, Exit{builder_.boolean(false)});
        Exit& earlier = joined->second;
        if (isFirst) earlier.slots.assign(exit.slots.size(), noValue);
        earlier.condition = builder_.merge(when, exit.condition, earlier.condition);
        for (size_t slot = 0; slot < exit.slots.size(); ++slot) {
            if (exit.slots[slot] == earlier.slots[slot]) continue;
            earlier.slots[slot] = builder_.merge(when, exit.slots[slot], earlier.slots[slot]);
        }
    }
    if (exits.size() == 1) exits.begin()->second.condition = builder_.boolean(true);
}

Exits Translator::runLoop(Id header) {
    LoopNotes& notes = loops_[{&module().block(header), slots_.size()}];
    frame_->stops.push_back(header);
    std::optional<Exits> exits;
    if (!notes.resistsUnrolling) exits = unroll(header, notes);
    if (!exits) exits = repeat(header, notes);
    frame_->stops.pop_back();
    return std::move(*exits);
}

// The lanes that go round again exit for the header.
Exits Translator::runTurn(Id header) {
    const Block& block = module().block(header);
    // With one way to it, the continue block simply follows on, which saves a region.
    frame_->stops.push_back(module().isJoin(block.continueTarget) ? block.continueTarget : returnLabel);
    Exits exits = runBlock(header);
    if (block.terminator.opcode == OpBranch) {
        resume(exits, block.terminator[0], [&] { return walk(block.terminator[0]); });
    }
    frame_->stops.pop_back();
    resume(exits, block.continueTarget, [&] { return walk(block.continueTarget); });
    return exits;
}

// Gives up unless the loop ends soon, and is either small or gains by knowing its counter: work that turns out to be
// invariant leaves the kernel, and arrays stay in registers.
std::optional<Exits> Translator::unroll(Id header, LoopNotes& notes) {
    const Checkpoint start = checkpoint();
    const Slots before = slots_;
    const auto repeatedWork = [&] { return builder_.work().repeated - start.builder.work.repeated; };
    int turns = 0;
    const std::function<Exits()> remainingTurns = [&] {
        Exits exits = runTurn(header);
        if (!exits.contains(header)) return exits;
        noteChanges(notes.changedSlots, before, exits[header].slots);
        notes.resistsUnrolling = ++turns > maxUnrolledTurns || repeatedWork() > maxUnrolledWork;
        if (!notes.resistsUnrolling) resume(exits, header, remainingTurns);
        return exits;
    };
    Exits exits = remainingTurns();
    const int unrolledWork = repeatedWork();
    if (!notes.resistsUnrolling && (turns <= 1 || unrolledWork <= alwaysUnrolledWork)) return exits;

    const auto startAgain = [&] {
        rollBack(start);
        slots_ = before;
    };
    startAgain();
    if (notes.resistsUnrolling) return std::nullopt;

    const int accessesBefore = dynamicAccesses_;
    const ScratchVariables scratchBefore = scratchVariables_;
    exits = repeat(header, notes);
    const bool unrollingGains = dynamicAccesses_ > accessesBefore || unrolledWork * 5 < repeatedWork() * turns * 4;
    notes.resistsUnrolling = !unrollingGains;
    if (notes.resistsUnrolling) return exits;

    startAgain();
    scratchVariables_ = scratchBefore;
    turns = 0;
    exits = remainingTurns();
    if (!notes.resistsUnrolling) return exits;
    startAgain();
    return std::nullopt;
}

// Only what the loop changes may get a Phi, or constants would be lost. So guess, and try again if the guess was short.
Exits Translator::repeat(Id header, LoopNotes& notes) {
    const Checkpoint start = checkpoint();
    const Slots before = slots_;
    for (int guess = 1;; ++guess) {
        builder_.openRegion(true);
        slots_ = before;
        for (const uint32_t slot : notes.changedSlots) {
            slots_[slot] = builder_.pinned({Op::Phi, builder_.typeOf(before[slot]), {before[slot]}});
        }
        const Slots entering = slots_;
        Exits exits = runTurn(header);
        auto back = exits.extract(header);
        const Exit again = back.empty() ? Exit{builder_.boolean(false), entering} : std::move(back.mapped());

        if (noteChanges(notes.changedSlots, entering, again.slots)) {
            rollBack(start);
            for (uint32_t slot = 0; guess >= maxPhiGuesses && slot < before.size(); ++slot) {
                notes.changedSlots.insert(slot);
            }
            continue;
        }

        for (const uint32_t slot : notes.changedSlots) {
            builder_.code().nodes[entering[slot]].operands.push_back(again.slots[slot]);
        }
        const Value loop = builder_.closeRegion(again.condition);
        for (auto& [target, exit] : exits) {
            exit.condition = exits.size() == 1 ? builder_.boolean(true) : builder_.exit(loop, exit.condition);
            for (Value& value : exit.slots) value = builder_.exit(loop, value);
        }
        if (!exits.empty()) return exits;
        // No lane ever leaves, unless the dispatch is interrupted.
        slots_ = before;
        slots_.resize(frame_->resultEnd);
        return leaveFor(returnLabel);
    }
}

}  // namespace kiln::cpu::spirv
