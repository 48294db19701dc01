#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace kiln::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

struct Instruction {
    spv::Op op = spv::OpNop;
    // 0 where the instruction has none.
    Id type = 0;
    Id result = 0;
    Words operands;
    // Which operands are ids. Known only for instructions that were parsed.
    std::vector<uint16_t> idOperands;

    std::string stringAt(size_t operand) const;
};

// From OpFunction to OpFunctionEnd.
using Function = std::vector<Instruction>;

// A SPIR-V module in a form that is easy to rewrite.
class Module {
public:
    explicit Module(std::span<const uint32_t> words);
    Words words() const;

    // Capabilities, extensions, imports and the memory model.
    std::vector<Instruction> header;
    // Entry points and execution modes.
    std::vector<Instruction> entry;
    // Strings, sources and names.
    std::vector<Instruction> debug;
    std::vector<Instruction> decorations;
    std::vector<Function> functions;

    // Types, constants and variables. References to them stay valid only until one is added.
    const std::vector<Instruction>& globals() const { return globals_; }
    const Instruction* findGlobal(Id id) const;
    const Instruction& global(Id id) const { return globals_[positions_.at(id)]; }
    // For any change but one of the result id.
    void replaceGlobal(const Instruction& instruction);
    void addGlobal(Instruction instruction);

    Id newId() { return bound_++; }
    // Finds or adds a type or a constant.
    Id intern(spv::Op op, Id type, const Words& operands);
    Id voidType() { return intern(spv::OpTypeVoid, 0, {}); }
    Id floatType() { return intern(spv::OpTypeFloat, 0, {32}); }
    Id intType() { return intern(spv::OpTypeInt, 0, {32, 1}); }
    Id uintType() { return intern(spv::OpTypeInt, 0, {32, 0}); }
    Id boolType() { return intern(spv::OpTypeBool, 0, {}); }
    // With a count of 1, the scalar itself.
    Id vectorType(Id scalar, uint32_t count);
    Id uintConstant(uint32_t value) { return intern(spv::OpConstant, uintType(), {value}); }
    // Of a float or double scalar or vector type, with `value` in every component.
    Id floatConstant(Id type, double value);
    // The same, of a 32-bit integer type.
    Id integerConstant(Id type, uint32_t bits);
    Id nullConstant(Id type) { return intern(spv::OpConstantNull, type, {}); }

    Id scalarOf(Id type) const;
    uint32_t componentsOf(Id type) const;
    Id pointeeOf(Id pointerType) const { return global(pointerType).operands[1]; }
    // Of an integer or 32-bit float constant.
    std::optional<double> constantValue(Id id) const;
    // The GLSL.std.450 import.
    Id standardLibrary() const;

    // glslang adds a function's parameter types to its name; these leave them out.
    std::string nameOf(Id id) const;
    Id named(std::string_view name) const;
    std::string memberName(Id type, uint32_t member) const;
    std::optional<uint32_t> decoration(Id id, spv::Decoration kind) const;
    std::optional<uint32_t> memberDecoration(Id type, uint32_t member, spv::Decoration kind) const;
    void decorate(Id id, spv::Decoration kind, const Words& values = {});

    Id entryFunction() const { return entry.front().operands[1]; }
    // Adds a capability or an extension, unless it is there.
    void require(const Instruction& instruction);

    // Takes in everything of `other` but its entry point, and returns the ids that its ids have here. `substitutes`
    // maps variables of `other` to the variables here that take their place.
    std::vector<Id> absorb(const Module& other, const std::map<Id, Id>& substitutes = {});

private:
    void place(Instruction instruction);

    uint32_t version_;
    Id bound_;
    std::vector<Instruction> globals_;
    std::unordered_map<Id, size_t> positions_;
    // Globals by opcode, type and operands.
    std::map<Words, Id> interned_;
};

}  // namespace kiln::spirv
