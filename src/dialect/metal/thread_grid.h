#pragma once

#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// The threads that run a kernel, as Metal's dispatchThreads lays them out: a group at the grid's edge is cut short.
class ThreadGrid {
public:
    // There is a thread for each element of `threads`, in as many dimensions as the kernel counts in.
    ThreadGrid(PassBuilder& pass, const Signature& kernel, ExtentFormula threads, const std::optional<Extent>& group);

    const Grid& grid() const { return grid_; }

    // `run` emits what each thread does.
    Pass build(const std::function<void()>& run);

    // Within `run`: the value of an argument such as [[thread_position_in_grid]]. Null for any other.
    Expr argumentFor(const Slot& slot);

private:
    Expr valueOf(const std::string& attribute);
    void emitMain(const Function& thread);
    void clearThreadgroupMemory();

    PassBuilder& pass_;
    Builder& code_;
    std::string name_;
    // Otherwise it cannot tell which group a thread is in.
    bool seesGroups_;
    Grid grid_;
    Expr groupNumber_;
    Expr threadNumber_;
    Expr isStopped_;
    Expr parked_;
    Expr threads_;
    Expr fullGroup_;
    // The parameters of the function that each thread runs, each a uint3.
    Variable* position_;
    Variable* groupPosition_;
    Variable* groupSize_;
};

// Whether the value of an argument comes from its thread's place in the grid.
bool isThreadArgument(const Slot& slot);

}  // namespace kiln::metal
