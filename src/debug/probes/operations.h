#pragma once

#include "program/spirv/module.h"

namespace kiln::debug {

// What the debugger knows of an instruction, or of a function of GLSL.std.450.
struct Operation {
    // As a message names it. Empty if it can make neither NaN nor infinity.
    const char* name = "";
    // The operator, if it is not written as a call.
    const char* sign = nullptr;
    // In additions: for each component, and once.
    uint32_t costEach = 0;
    uint32_t costOnce = 0;
};

Operation operationOf(const spirv::Instruction& instruction);

}  // namespace kiln::debug
