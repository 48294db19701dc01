#include "language/dap/stepper.h"

namespace kiln::language {

using StepKind = debug::Site::Kind;

Stepper::Stepper(const debug::Trace& trace) : steps_(trace.steps) {
    // For each depth: the line that is running, and whether it has begun an iteration, as a loop on one line does
    // again.
    std::vector<std::pair<debug::SourceLine, bool>> running;
    for (size_t i = 0; i < steps_.size(); ++i) {
        const debug::Site& site = *steps_[i].site;
        if (i == trace.gap) running.clear();
        running.resize(steps_[i].depth + 1);
        auto& [line, hasIterated] = running.back();
        const bool isHeading = site.kind == StepKind::Enter || site.kind == StepKind::Parameter;
        const bool iterates = site.kind == StepKind::Iteration;
        const bool begins = isHeading ? site.kind == StepKind::Enter : site.place != line || (iterates && hasIterated);
        beginsLine_.push_back(begins);
        hasIterated = iterates || (hasIterated && !begins);
        line = isHeading ? debug::SourceLine() : site.place;
    }
    // A function on one line is to stop a breakpoint once.
    for (size_t i = 0, entry = SIZE_MAX; i < steps_.size(); ++i) {
        const StepKind kind = steps_[i].site->kind;
        if (kind == StepKind::Parameter) continue;
        if (entry != SIZE_MAX && steps_[entry].site->place == steps_[i].site->place) beginsLine_[entry] = false;
        entry = kind == StepKind::Enter ? i : SIZE_MAX;
    }
}

bool Stepper::isStatement(size_t step) const {
    return beginsLine_[step] && steps_[step].site->kind != StepKind::Enter;
}

std::optional<size_t> Stepper::move(std::optional<size_t> from, Move move,
                                    const std::function<bool(size_t)>& stopsAt) const {
    const int depth = from ? steps_[*from].depth : INT32_MAX;
    if (move == Move::Back || move == Move::Rewind) {
        std::optional<size_t> earliest = from;
        for (size_t step = from.value_or(0); step-- > 0;) {
            if (stopsAt(step) || (move == Move::Back && isStatement(step) && steps_[step].depth <= depth)) return step;
            if (isStatement(step)) earliest = step;
        }
        return earliest;
    }
    bool hasReturned = false;
    for (size_t step = from ? *from + 1 : 0; step < steps_.size(); ++step) {
        const debug::Step& before = steps_[step > 0 ? step - 1 : 0];
        hasReturned = hasReturned || (from && before.site->kind == StepKind::Return && before.depth <= depth);
        // Having returned, it stops in the caller, even part of the way through a line.
        const bool isInCaller = hasReturned && steps_[step].depth < depth;
        const bool isNext =
            isStatement(step) && (move == Move::Into || (move == Move::Over && steps_[step].depth <= depth));
        if (stopsAt(step) || (move != Move::Continue && (isInCaller || isNext))) return step;
    }
    return std::nullopt;
}

}  // namespace kiln::language
