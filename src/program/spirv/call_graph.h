#pragma once

#include "program/spirv/module.h"

namespace kiln::spirv {

struct CallGraphNode {
    // Its position among the module's functions.
    size_t function = 0;
    // Its own instructions.
    size_t length = 0;
    // For each call that it makes, the callee's position in the graph.
    std::vector<size_t> calls;
};

// The functions that the entry point reaches, each after all that it calls. So the entry point is the last.
std::vector<CallGraphNode> callGraphOf(const Module& module);

}  // namespace kiln::spirv
