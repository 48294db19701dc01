#pragma once

#include "debug/probes/type_reader.h"
#include "debug/source_line.h"
#include "program/program.h"

namespace kiln::debug {

using spirv::Id;
using spirv::Instruction;
using spirv::Words;

// An instruction, by the position of its function in the module and its own position in the function.
struct At {
    size_t function = 0;
    size_t instruction = 0;

    At next() const { return {function, instruction + 1}; }
    auto operator<=>(const At&) const = default;
};

// A variable or a parameter that the user can name.
struct UserVariable {
    std::string name;
    TypePointer type;
    bool isUnset = false;
    bool isGlobal = false;
    // In the pass's GLSL.
    std::string compiledName;
    int declaredAt = 0;
};

struct ShaderFunction {
    // The user's name for it, or else the name of the built-in function that it stands for.
    std::string name;
    bool isUsers = false;
    SourceLine place;
    TypePointer result;
    // Set if it only stores its second argument in the buffer `name`.
    TypePointer storedType;
    // For each instruction, its line of the pass's GLSL.
    std::vector<int> textLines;
};

// What a pointer leads to: a variable, and the members and elements within it.
struct Access {
    Id root = 0;
    Words indices;
};

// A pass's SPIR-V, read back into the user's functions, variables and lines.
class ShaderCode {
public:
    explicit ShaderCode(Pass pass);
    ShaderCode(const ShaderCode&) = delete;
    ShaderCode& operator=(const ShaderCode&) = delete;

    const Pass& pass() const { return pass_; }
    const spirv::Module& module() const { return module_; }
    // In the module's order.
    const std::vector<ShaderFunction>& functions() const { return functions_; }
    size_t functionNumbered(Id id) const { return definedAt_.at(id).function; }

    const Instruction& operator[](At at) const { return module_.functions[at.function][at.instruction]; }
    const Instruction& definitionOf(Id id) const;
    At positionOf(Id local) const { return definedAt_.at(local); }
    // The instructions that have a function's own value or variable as an operand.
    std::span<const At> usersOf(Id local) const;
    // The first place at or after a label where code may be put.
    At startOfBlock(At label) const;

    int textLineOf(At at) const { return functions_[at.function].textLines[at.instruction]; }
    std::string_view textOfLine(int textLine) const;
    SourceLine lineOfText(int textLine) const;
    // Has no file if the user did not write that code.
    SourceLine lineOf(At at) const;

    Access accessOf(Id pointer) const;
    // Null if Kiln or glslang made it.
    const UserVariable* variable(Id id) const;
    // One of those through which glslang passes arguments.
    bool isArgumentVariable(Id id) const;
    // What is stored in it before a call. 0 for an `out` argument.
    Id valueOfArgument(Id argument) const;
    TypePointer typeOf(Id type) const { return types_.read(type); }

private:
    void index();
    const DeclaredName* declarationOf(const std::string& name, int textLine, bool isGlobal, int& declaredAt) const;
    void nameFunction(size_t function);
    void nameVariable(Id id, int textLine);

    Pass pass_;
    spirv::Module module_;
    mutable TypeReader types_{module_};
    std::vector<std::string_view> text_;
    std::unordered_map<Id, std::string> names_;
    std::multimap<std::string, std::pair<int, const DeclaredName*>> declarations_;
    std::vector<ShaderFunction> functions_;
    // Metal's own library is printed at the lines that call it.
    std::vector<bool> isBuiltIn_;
    std::unordered_map<Id, At> definedAt_;
    std::unordered_map<Id, std::vector<At>> users_;
    std::unordered_map<Id, UserVariable> variables_;
};

}  // namespace kiln::debug
