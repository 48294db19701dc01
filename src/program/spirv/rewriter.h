#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <functional>

#include "program/spirv/module.h"

namespace kiln::spirv {

// Writes the instructions that take the place of one in a function.
class Rewriter {
public:
    // Calls `replace` for each instruction of each function. If it returns false, the instruction is kept, after
    // whatever was emitted. The functions before `firstFunction` are left alone.
    static void run(Module& module, const std::function<bool(Rewriter&, const Instruction&)>& replace,
                    size_t firstFunction = 0);

    Module& module() { return module_; }
    Id typeOf(Id value) const;

    void emit(Instruction instruction);
    Id value(spv::Op op, Id type, Words operands);
    // An operation whose result has the type of `a`.
    Id binary(spv::Op op, Id a, Id b) { return value(op, typeOf(a), {a, b}); }
    Id standard(GLSLstd450 function, Id type, const Words& arguments);
    Id call(Id function, Id type, const Words& arguments);
    void store(Id pointer, Id object) { emit({spv::OpStore, 0, 0, {pointer, object}}); }
    // Returns from the function, with zero if it has a value.
    void returnZero();

    // A component of a vector or a column of a matrix. Of a scalar, itself.
    Id element(Id composite, uint32_t index);
    Id construct(Id type, const Words& elements);
    // Calls a function of scalars once for each component. A scalar argument goes to every call.
    Id callPerComponent(Id function, Id type, const Words& arguments);

    // Gives `replacement` the id that the rest of the function knows `original` by. Always true.
    bool standFor(const Instruction& original, Id replacement);

private:
    explicit Rewriter(Module& module) : module_(module) {}

    Module& module_;
    Function output_;
    std::unordered_map<Id, Id> types_;
};

// The GLSL.std.450 function that an instruction calls, or GLSLstd450Bad. Its arguments start at operand 2.
GLSLstd450 standardFunction(const Instruction& instruction);

}  // namespace kiln::spirv
