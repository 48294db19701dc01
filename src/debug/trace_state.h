#pragma once

#include "debug/trace.h"

namespace kiln::debug {

// A variable as it is at some step. What has not been recorded has no number.
struct VariableState {
    std::string name;
    TypePointer type;
    std::map<size_t, Number> numbers;

    // From this scalar on, as far as they are known without a break.
    std::vector<Number> numbersFrom(size_t offset, size_t count) const;
};

struct StackFrame {
    std::string function;
    SourceLine place;
    std::vector<VariableState> variables;
};

// What a debugger shows at one step of a trace.
struct TraceState {
    // The innermost first.
    std::vector<StackFrame> stack;
    std::vector<VariableState> globals;
};

// Just before this step is taken, as when a debugger stops at a line. Parameters are known from a function's first
// step.
TraceState stateBefore(const Target& target, const Trace& trace, size_t step);

// The uniforms of a GLSL pass. Those of Metal are its entry point's arguments.
std::vector<VariableState> uniformsOf(const Target& target, const PassRun& run);

}  // namespace kiln::debug
