#include "debug/probes/shader_code.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"

namespace kiln::debug {
namespace {

std::string nameOfBuiltIn(std::string name) {
    for (const std::string_view prefix : {"metal_", "my_", "kiln_"}) {
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    }
    const size_t last = name.find_last_not_of("0123456789");
    return last != std::string::npos && name[last] == '_' ? name.substr(0, last) : name;
}

}  // namespace

ShaderCode::ShaderCode(Pass pass)
    : pass_(std::move(pass)), module_(pass_.spirv), text_(split(pass_.glsl.text(), '\n')) {
    for (const Instruction& name : module_.debug) {
        if (name.op != spv::OpName) continue;
        const std::string whole = name.stringAt(1);
        names_[name.operands[0]] = whole.substr(0, whole.find('('));
    }
    for (const auto& [line, declared] : pass_.glsl.declaredNames())
        declarations_.emplace(declared->compiled, std::pair(line, declared.get()));
    index();
    for (size_t function = 0; function < functions_.size(); ++function) nameFunction(function);
    for (const auto& [id, users] : users_) {
        const spv::Op op = definitionOf(id).op;
        if (op == spv::OpVariable) nameVariable(id, textLineOf(users.front()));
    }
    for (const auto& [id, at] : definedAt_) {
        if ((*this)[at].op == spv::OpFunctionParameter) nameVariable(id, textLineOf(at));
    }
}

// The line of a function's heading comes at the end of the function before it.
void ShaderCode::index() {
    int line = 0;
    for (size_t function = 0; function < module_.functions.size(); ++function) {
        ShaderFunction& described = functions_.emplace_back();
        for (const Instruction& instruction : module_.functions[function]) {
            const At at{function, described.textLines.size()};
            if (instruction.op == spv::OpLine) line = static_cast<int>(instruction.operands[1]);
            described.textLines.push_back(line);
            if (instruction.result != 0) definedAt_[instruction.result] = at;
            for (const size_t operand : instruction.idOperands) users_[instruction.operands[operand]].push_back(at);
        }
    }
    std::erase_if(
        users_, [&](const auto& used) { return !definedAt_.contains(used.first) && !module_.findGlobal(used.first); });
}

const DeclaredName* ShaderCode::declarationOf(const std::string& name, int textLine, bool isGlobal,
                                              int& declaredAt) const {
    const DeclaredName* latest = nullptr;
    for (auto [each, end] = declarations_.equal_range(name); each != end; ++each) {
        const auto [line, declared] = each->second;
        // No name hides another in what is printed from Metal, which alone has types.
        const bool isOfKind = declared->type || declared->isGlobal == isGlobal;
        if (!isOfKind || line > textLine || line < declaredAt) continue;
        latest = declared;
        declaredAt = line;
    }
    return latest;
}

void ShaderCode::nameFunction(size_t function) {
    const Instruction& heading = module_.functions[function].front();
    ShaderFunction& described = functions_[function];
    const std::string& compiled = names_[heading.result];
    int declaredAt = 0;
    const DeclaredName* declared = declarationOf(compiled, described.textLines.front(), true, declaredAt);
    if (declared && !declared->type) declared = nullptr;
    described.place = lineOfText(described.textLines.front());
    isBuiltIn_.push_back(declared && (declared->written.empty() || declared->isStore));
    described.isUsers = described.place.file && !isBuiltIn_.back();
    described.result = types_.read(heading.type, declared && !declared->isStore ? declared->type.get() : nullptr);
    if (declared && !declared->written.empty()) {
        described.name = declared->written;
    } else {
        described.name = described.isUsers ? glsl::withWrittenNames(compiled) : nameOfBuiltIn(compiled);
    }
    if (declared && declared->isStore)
        described.storedType = types_.read(module_.pointeeOf((*this)[{function, 2}].type), declared->type.get());
}

void ShaderCode::nameVariable(Id id, int textLine) {
    const auto name = names_.find(id);
    if (name == names_.end() || isArgumentVariable(id)) return;
    const Instruction& definition = definitionOf(id);
    const bool isGlobal = !definedAt_.contains(id);
    const uint32_t storage = definition.op == spv::OpVariable ? definition.operands[0] : spv::StorageClassFunction;
    if (storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate &&
        storage != spv::StorageClassOutput && storage != spv::StorageClassInput)
        return;

    int declaredAt = 0;
    const DeclaredName* declared = declarationOf(name->second, textLine, isGlobal, declaredAt);
    const std::string written = declared ? declared->written : glsl::withWrittenNames(name->second);
    const bool isKilns = written.starts_with("kiln") || written.starts_with("metal_") || !isGlobal;
    if (written.empty() || (!declared && isKilns)) return;
    const bool isPointer = module_.global(definition.type).op == spv::OpTypePointer;
    const TypePointer type = types_.read(isPointer ? module_.pointeeOf(definition.type) : definition.type,
                                         declared ? declared->type.get() : nullptr);
    if (type->scalarCount > 0)
        variables_[id] = {written, type, declared && declared->isUnset, isGlobal, name->second, declaredAt};
}

const Instruction& ShaderCode::definitionOf(Id id) const {
    const auto local = definedAt_.find(id);
    return local == definedAt_.end() ? module_.global(id) : (*this)[local->second];
}

std::span<const At> ShaderCode::usersOf(Id local) const {
    const auto users = users_.find(local);
    return users == users_.end() ? std::span<const At>() : users->second;
}

At ShaderCode::startOfBlock(At label) const {
    constexpr std::array openings = {spv::OpFunction, spv::OpFunctionParameter, spv::OpVariable, spv::OpPhi,
                                     spv::OpLine};
    At at = label;
    while ((*this)[at].op != spv::OpLabel) at = at.next();
    for (at = at.next(); std::ranges::count(openings, (*this)[at].op) > 0;) at = at.next();
    return at;
}

std::string_view ShaderCode::textOfLine(int textLine) const {
    return textLine >= 1 && textLine <= std::ssize(text_) ? text_[textLine - 1] : std::string_view();
}

SourceLine ShaderCode::lineOfText(int textLine) const {
    const SourcePlace place = pass_.glsl.placeAt(textLine, 1);
    return {place.file, place.line};
}

SourceLine ShaderCode::lineOf(At at) const {
    return isBuiltIn_[at.function] ? SourceLine() : lineOfText(textLineOf(at));
}

Access ShaderCode::accessOf(Id pointer) const {
    const Instruction& definition = definitionOf(pointer);
    if (definition.op != spv::OpAccessChain) return {pointer};
    Access access = accessOf(definition.operands[0]);
    access.indices.insert(access.indices.end(), definition.operands.begin() + 1, definition.operands.end());
    return access;
}

const UserVariable* ShaderCode::variable(Id id) const {
    const auto found = variables_.find(id);
    return found == variables_.end() ? nullptr : &found->second;
}

bool ShaderCode::isArgumentVariable(Id id) const {
    const auto name = names_.find(id);
    return name != names_.end() && name->second == "param" &&
           std::ranges::any_of(usersOf(id), [&](At user) { return (*this)[user].op == spv::OpFunctionCall; });
}

Id ShaderCode::valueOfArgument(Id argument) const {
    if (!isArgumentVariable(argument)) return argument;
    const Instruction& first = (*this)[usersOf(argument).front()];
    return first.op == spv::OpStore ? first.operands[1] : 0;
}

}  // namespace kiln::debug
