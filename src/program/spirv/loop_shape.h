#pragma once

#include "program/spirv/module.h"

namespace kiln::spirv {

// A loop as glslang lays it out: its blocks are the instructions from its header up to its merge block.
struct LoopShape {
    size_t header = 0;
    // The OpLoopMerge, which an unconditional branch follows.
    size_t marker = 0;
    size_t end = 0;
    // Of a `for` that steps from one constant to another.
    std::optional<uint32_t> turns;
    // By `break` or `return`.
    bool leavesEarly = false;
};

// In order of their headers. Loops of more than `maxTurns` are not counted.
std::vector<LoopShape> findLoops(const Module& module, const Function& function, uint32_t maxTurns);

}  // namespace kiln::spirv
