#pragma once

#include "debug/probes/shader_code.h"
#include "program/spirv/rewriter.h"

namespace kiln::debug {

using spirv::Rewriter;

// Of a larger value, only so many scalars are recorded.
inline constexpr size_t maxRecordedScalars = 64;
// Marks a record that goes on from the one before.
inline constexpr uint32_t continuedRecord = 1U << 31;

// Puts probes into a copy of a pass. A probe is straight code, which may call the functions of probes.comp.
class ProbeWriter {
public:
    using Probe = std::function<void(Rewriter&)>;
    // Given the result of an instruction, gives the value that takes its place.
    using Replacer = std::function<Id(Rewriter&, Id)>;

    explicit ProbeWriter(const ShaderCode& code);

    spirv::Module& module() { return module_; }

    // Probes at one place run in the order that they were added.
    void before(At at, Probe probe) { probes_[at].push_back(std::move(probe)); }
    void atEnd(Probe probe) { flushes_.push_back(std::move(probe)); }
    void replaceResult(At at, Replacer replacer) { replacers_[at].push_back(std::move(replacer)); }

    // Both start at zero: a global in each invocation, and a local at each call of its function.
    Id newGlobal(Id type);
    Id newLocal(size_t function, Id type);

    // The rest is for probes.
    Id call(Rewriter& out, std::string_view function, const Words& arguments);
    Id load(Rewriter& out, const Access& access);
    Id load(Rewriter& out, Id variable) { return load(out, Access{variable}); }
    // Stores `variable OP operand`, and returns it.
    Id update(Rewriter& out, Id variable, spv::Op op, Id operand);
    // The words of the values go to the trace, if `condition` holds or is 0.
    void record(Rewriter& out, uint32_t site, const Words& values, Id condition = 0);
    // The bits of a real scalar, vector or matrix with no sign, of the component in which they are greatest.
    Id magnitudeOf(Rewriter& out, Id value);
    // Its scalars as floats, four at a time, filled up with zeros.
    Words asFloat4s(Rewriter& out, Id value);

    Pass finish();

private:
    void appendScalars(Rewriter& out, Id value, Words& scalars);
    void appendWords(Rewriter& out, Id scalar, Words& words);
    bool rewrite(Rewriter& out, const Instruction& instruction, At at);

    const ShaderCode& code_;
    spirv::Module module_;
    spirv::Module library_;
    std::vector<Id> libraryIds_;
    std::map<std::string, Id, std::less<>> libraryFunctions_;
    std::map<At, std::vector<Probe>> probes_;
    std::map<At, std::vector<Replacer>> replacers_;
    std::vector<Probe> flushes_;
    std::map<size_t, std::vector<Instruction>> locals_;
    // Within the block that is being written.
    std::unordered_map<Id, Id> magnitudes_;
};

}  // namespace kiln::debug
