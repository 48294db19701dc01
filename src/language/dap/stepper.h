#pragma once

#include <functional>
#include <optional>

#include "debug/trace.h"

namespace kiln::language {

// Moves through a trace as a debugger moves through a program, a line at a time, in either direction.
class Stepper {
public:
    enum class Move { Continue, Over, Into, Out, Back, Rewind };

    // The trace must outlive it.
    explicit Stepper(const debug::Trace& trace);

    // Whether a run of a line begins with this step.
    bool beginsLine(size_t step) const { return beginsLine_[step]; }
    // The step at which a move from `from` ends, unless `stopsAt` ends it sooner. With no `from`, it starts before the
    // first. Nothing if it runs off the end. Backward, it ends at the first line.
    std::optional<size_t> move(std::optional<size_t> from, Move move, const std::function<bool(size_t)>& stopsAt) const;

private:
    bool isStatement(size_t step) const;

    const std::vector<debug::Step>& steps_;
    std::vector<bool> beginsLine_;
};

}  // namespace kiln::language
