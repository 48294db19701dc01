#pragma once

#include "debug/hazard.h"
#include "debug/probes/probe_writer.h"

namespace kiln::debug {

// The test for a hazard at one instruction.
struct Check {
    // Gives a bool. `result` is that of the instruction, if the check is made after it.
    using Condition = std::function<Id(Rewriter&, Id result)>;

    Hazard hazard;
    At at;
    bool isAfter = false;
    Condition condition;
    // The values that explain it, and how to show them, as in "pow({}, {})".
    Words operands;
    std::string pattern;
};

// Each adds to `writer` whatever its checks need to keep track of.
std::vector<Check> findArithmeticChecks(const ShaderCode& code, ProbeWriter& writer);
std::vector<Check> findAccessChecks(const ShaderCode& code, ProbeWriter& writer);
std::vector<Check> findUnsetReadChecks(const ShaderCode& code, ProbeWriter& writer);

// Of a scalar or a vector: whether the comparison holds in any component.
Id holdsAnywhere(Rewriter& out, spv::Op comparison, Id a, Id b);

// Calls `visit` for each instruction at a line of the user's.
void forEachUserInstruction(const ShaderCode& code, const std::function<void(At)>& visit);
// Whether a function, or one that it calls, has such an instruction. `known` remembers the answers.
bool reaches(const ShaderCode& code, size_t function, const std::function<bool(At)>& isWanted,
             std::map<size_t, bool>& known);

}  // namespace kiln::debug
