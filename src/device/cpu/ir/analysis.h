#pragma once

#include "device/cpu/ir/code.h"

namespace kiln::cpu {

struct RegionPlan {
    // The live nodes to run, in order, but for the two kinds below.
    std::vector<Value> body;
    std::vector<Value> phis;
    // Its Merges or Exits.
    std::vector<Value> results;
    // Roughly the vector instructions in it and its inner regions.
    int cost = 0;
};

// What must be known of the whole Code before machine code is written.
struct Analysis {
    std::vector<bool> isLive;
    // Whether a value may differ between active lanes. All others stay in scalar registers.
    std::vector<bool> isVarying;
    std::vector<RegionPlan> regions;
    // For each function, which of its results a caller uses.
    std::vector<std::vector<bool>> usedResults;
    // The invariant values that generated code reads, in the order it expects them.
    std::vector<Value> inputs;
};

// The least cost of a region that is unsafe or slow to run with no lane active.
inline constexpr int mustSkipCost = 1000;

Analysis analyse(const Code& code);

}  // namespace kiln::cpu
