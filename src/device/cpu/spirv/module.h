#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "device/cpu/ir/code.h"
#include "program/spirv/module.h"

namespace kiln::cpu::spirv {

using Id = uint32_t;

// A view of one in the parsed module.
struct Instruction {
    spv::Op opcode = spv::OpNop;
    Id type = 0;
    Id result = 0;
    // The words after the result.
    std::span<const uint32_t> operands;

    uint32_t operator[](size_t index) const { return operands[index]; }
};

// Where a struct's member lies in a buffer, in bytes.
struct MemberLayout {
    uint32_t offset = 0;
    uint32_t matrixStride = 0;
    bool isRowMajor = false;
    bool isReadOnly = false;
};

struct TypeInfo {
    spv::Op kind = spv::OpTypeVoid;
    // Of a scalar, or of the scalars in a vector or matrix.
    Type scalar = Type::None;
    // The component, column, element or pointee.
    Id element = 0;
    uint32_t length = 0;
    std::vector<Id> members;
    // How many scalars a value is flattened to. Stops growing at UINT32_MAX.
    uint64_t scalarCount = 0;
    bool hasWideScalars = false;
    spv::Dim dimension = spv::Dim2D;
};

struct Decorations {
    std::optional<uint32_t> binding;
    std::optional<spv::BuiltIn> builtin;
    uint32_t arrayStride = 0;
    bool isBufferBlock = false;
    bool isReadOnly = false;
    std::vector<MemberLayout> members;
};

struct Block {
    std::vector<Instruction> phis;
    std::vector<Instruction> body;
    Instruction terminator;
    // Set in the header of a selection or a loop.
    Id merge = 0;
    // Set in the header of a loop.
    Id continueTarget = 0;
};

struct Function {
    std::string name;
    Id returnType = 0;
    std::vector<Instruction> parameters;
    std::vector<Instruction> phis;
    Id firstBlock = 0;
    // The Private and Input variables that it names itself, and the functions that it calls.
    std::set<Id> privates;
    std::set<Id> callees;
    int callSites = 0;
    // It is marked DontInline.
    bool staysOutOfLine = false;
    // Here or in what it calls.
    bool reachesBarrier = false;
};

// A valid SPIR-V module, indexed for running.
class Module {
public:
    explicit Module(std::span<const uint32_t> words);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    size_t idBound() const { return definitions_.size(); }
    const Instruction& definition(Id id) const { return definitions_.at(id); }
    const TypeInfo& type(Id id) const { return types_.at(id); }
    const TypeInfo& typeOfValue(Id id) const { return type(definition(id).type); }
    const Decorations& decorations(Id id) const;
    const Block& block(Id label) const { return blocks_.at(label); }
    bool isJoin(Id label) const { return predecessors_.contains(label) && predecessors_.at(label) > 1; }
    const Function& function(Id id) const { return functions_.at(id); }
    const Function& function(const std::string& name) const { return function(functionsByName_.at(name)); }
    const Function& entryPoint() const { return function(entryPoint_); }
    const std::vector<Id>& globals() const { return globals_; }
    uint32_t workgroupSize() const { return workgroupSize_; }
    bool forbidsContraction() const { return forbidsContraction_; }
    bool keepsSignedZero() const { return keepsSignedZero_; }

    // The type of each scalar in a value, in order.
    std::vector<Type> scalarTypes(Id type) const;
    // The type of a composite's part, and how many scalars come before it.
    std::pair<Id, uint32_t> part(Id type, uint32_t index) const;
    // The Private and Input variables that a call may touch.
    std::set<Id> privatesReachedFrom(const Function& function) const;

private:
    void readGlobal(const Instruction& instruction);
    void readDecoration(const Instruction& instruction);
    void readType(const Instruction& instruction);
    void readInFunction(const Instruction& instruction, Function& function, Block*& block);

    kiln::spirv::Module parsed_;
    std::vector<Instruction> definitions_;
    std::unordered_map<Id, TypeInfo> types_;
    std::unordered_map<Id, Decorations> decorations_;
    std::unordered_map<Id, Block> blocks_;
    std::unordered_map<Id, int> predecessors_;
    std::unordered_map<Id, Function> functions_;

    std::map<std::string, Id> functionsByName_;
    std::vector<Id> globals_;
    Id entryPoint_ = 0;
    uint32_t workgroupSize_ = 0;
    bool forbidsContraction_ = false;
    bool keepsSignedZero_ = false;
};

// The most scalars in one value, such as an array that is copied whole.
inline constexpr uint32_t maxScalarsInValue = 1 << 16;

}  // namespace kiln::cpu::spirv
