#include "program/spirv/module.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "core/diagnostic.h"

namespace kiln::spirv {
namespace {

Instruction convert(const spv_parsed_instruction_t& parsed) {
    Instruction instruction{static_cast<spv::Op>(parsed.opcode), parsed.type_id, parsed.result_id};
    const size_t first = 1 + (parsed.type_id != 0 ? 1 : 0) + (parsed.result_id != 0 ? 1 : 0);
    instruction.operands.assign(parsed.words + first, parsed.words + parsed.num_words);
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
        if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
            operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID) {
            instruction.idOperands.push_back(operand.offset - first);
        }
    }
    return instruction;
}

void encode(const std::vector<Instruction>& instructions, Words& words) {
    for (const Instruction& instruction : instructions) {
        const size_t start = words.size();
        words.push_back(instruction.op);
        if (instruction.type != 0) words.push_back(instruction.type);
        if (instruction.result != 0) words.push_back(instruction.result);
        words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
        words[start] |= (words.size() - start) << spv::WordCountShift;
    }
}

Words keyOf(spv::Op op, Id type, const Words& operands) {
    Words key = {op, type};
    key.insert(key.end(), operands.begin(), operands.end());
    return key;
}

// Structs and arrays that look alike may differ in their decorations.
bool isInterchangeable(spv::Op op) {
    return op != spv::OpVariable && op != spv::OpTypeStruct && op != spv::OpTypeArray && op != spv::OpTypeRuntimeArray;
}

}  // namespace

std::string Instruction::stringAt(size_t operand) const {
    return reinterpret_cast<const char*>(&operands.at(operand));
}

Module::Module(std::span<const uint32_t> words) {
    const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(spvContextCreate(SPV_ENV_UNIVERSAL_1_3),
                                                                               spvContextDestroy);
    const auto onInstruction = [](void* self, const spv_parsed_instruction_t* parsed) {
        static_cast<Module*>(self)->place(convert(*parsed));
        return SPV_SUCCESS;
    };
    if (spvBinaryParse(context.get(), this, words.data(), words.size(), nullptr, onInstruction, nullptr) !=
        SPV_SUCCESS) {
        fail("a kernel is not valid SPIR-V; this is a bug in Kiln");
    }
    version_ = words[1];
    bound_ = words[3];
}

void Module::place(Instruction instruction) {
    if (instruction.op == spv::OpFunction) functions.emplace_back();
    if (!functions.empty()) return functions.back().push_back(std::move(instruction));
    switch (instruction.op) {
        case spv::OpCapability:
        case spv::OpExtension:
        case spv::OpExtInstImport:
        case spv::OpMemoryModel: return header.push_back(std::move(instruction));
        case spv::OpEntryPoint:
        case spv::OpExecutionMode: return entry.push_back(std::move(instruction));
        case spv::OpString:
        case spv::OpSource:
        case spv::OpName:
        case spv::OpMemberName: return debug.push_back(std::move(instruction));
        case spv::OpDecorate:
        case spv::OpMemberDecorate: return decorations.push_back(std::move(instruction));
        case spv::OpSourceExtension:
        case spv::OpSourceContinued:
        case spv::OpModuleProcessed:
        case spv::OpLine:
        case spv::OpNoLine: return;
        default: return addGlobal(std::move(instruction));
    }
}

Words Module::words() const {
    Words words = {spv::MagicNumber, version_, 0, bound_, 0};
    for (const auto* section : {&header, &entry, &debug, &decorations, &globals_}) encode(*section, words);
    for (const Function& function : functions) encode(function, words);
    return words;
}

const Instruction* Module::findGlobal(Id id) const {
    const auto found = positions_.find(id);
    return found == positions_.end() ? nullptr : &globals_[found->second];
}

void Module::replaceGlobal(const Instruction& instruction) {
    Instruction& old = globals_[positions_.at(instruction.result)];
    interned_.erase(keyOf(old.op, old.type, old.operands));
    old = instruction;
}

void Module::addGlobal(Instruction instruction) {
    if (isInterchangeable(instruction.op)) {
        interned_.emplace(keyOf(instruction.op, instruction.type, instruction.operands), instruction.result);
    }
    positions_[instruction.result] = globals_.size();
    globals_.push_back(std::move(instruction));
}

Id Module::intern(spv::Op op, Id type, const Words& operands) {
    if (const auto found = interned_.find(keyOf(op, type, operands)); found != interned_.end()) return found->second;
    const Id id = newId();
    addGlobal({op, type, id, operands});
    return id;
}

Id Module::vectorType(Id scalar, uint32_t count) {
    return count == 1 ? scalar : intern(spv::OpTypeVector, 0, {scalar, count});
}

Id Module::floatConstant(Id type, double value) {
    const Id scalar = scalarOf(type);
    const auto wide = std::bit_cast<uint64_t>(value);
    const Words bits = global(scalar).operands[0] == 64
                           ? Words{static_cast<uint32_t>(wide), static_cast<uint32_t>(wide >> 32)}
                           : Words{std::bit_cast<uint32_t>(static_cast<float>(value))};
    const Id component = intern(spv::OpConstant, scalar, bits);
    return scalar == type ? component : intern(spv::OpConstantComposite, type, Words(componentsOf(type), component));
}

Id Module::integerConstant(Id type, uint32_t bits) {
    const Id scalar = scalarOf(type);
    const Id component = intern(spv::OpConstant, scalar, {bits});
    return scalar == type ? component : intern(spv::OpConstantComposite, type, Words(componentsOf(type), component));
}

Id Module::scalarOf(Id type) const {
    const Instruction& definition = global(type);
    const bool isComposite = definition.op == spv::OpTypeVector || definition.op == spv::OpTypeMatrix;
    return isComposite ? scalarOf(definition.operands[0]) : type;
}

uint32_t Module::componentsOf(Id type) const {
    const Instruction& definition = global(type);
    return definition.op == spv::OpTypeVector || definition.op == spv::OpTypeMatrix ? definition.operands[1] : 1;
}

std::optional<double> Module::constantValue(Id id) const {
    const Instruction* constant = findGlobal(id);
    if (!constant || constant->op != spv::OpConstant || constant->operands.size() != 1) return std::nullopt;
    const Instruction& type = global(constant->type);
    const uint32_t bits = constant->operands[0];
    if (type.op == spv::OpTypeFloat) return std::bit_cast<float>(bits);
    return type.operands[1] != 0 ? static_cast<double>(std::bit_cast<int32_t>(bits)) : static_cast<double>(bits);
}

Id Module::standardLibrary() const {
    return std::ranges::find(header, spv::OpExtInstImport, &Instruction::op)->result;
}

std::string Module::nameOf(Id id) const {
    for (const Instruction& instruction : debug) {
        if (instruction.op != spv::OpName || instruction.operands[0] != id) continue;
        const std::string name = instruction.stringAt(1);
        return name.substr(0, name.find('('));
    }
    return {};
}

Id Module::named(std::string_view name) const {
    for (const Instruction& instruction : debug) {
        if (instruction.op != spv::OpName) continue;
        const std::string candidate = instruction.stringAt(1);
        if (candidate.substr(0, candidate.find('(')) == name) return instruction.operands[0];
    }
    fail("a kernel has no '{}'; this is a bug in Kiln", name);
}

std::string Module::memberName(Id type, uint32_t member) const {
    for (const Instruction& name : debug) {
        if (name.op == spv::OpMemberName && name.operands[0] == type && name.operands[1] == member) {
            return name.stringAt(2);
        }
    }
    return {};
}

std::optional<uint32_t> Module::decoration(Id id, spv::Decoration kind) const {
    for (const Instruction& found : decorations) {
        if (found.op == spv::OpDecorate && found.operands[0] == id && found.operands[1] == kind) {
            return found.operands.back();
        }
    }
    return std::nullopt;
}

std::optional<uint32_t> Module::memberDecoration(Id type, uint32_t member, spv::Decoration kind) const {
    for (const Instruction& found : decorations) {
        if (found.op == spv::OpMemberDecorate && found.operands[0] == type && found.operands[1] == member &&
            found.operands[2] == kind) {
            return found.operands.back();
        }
    }
    return std::nullopt;
}

void Module::decorate(Id id, spv::Decoration kind, const Words& values) {
    Words operands = {id, kind};
    operands.insert(operands.end(), values.begin(), values.end());
    decorations.push_back({spv::OpDecorate, 0, 0, operands, {0}});
}

void Module::require(const Instruction& instruction) {
    const auto isSame = [&](const Instruction& own) {
        return own.op == instruction.op && own.operands == instruction.operands;
    };
    if (std::ranges::any_of(header, isSame)) return;
    header.insert(std::ranges::find_if(header, [](const auto& own) { return own.op != spv::OpCapability; }),
                  instruction);
}

std::vector<Id> Module::absorb(const Module& other, const std::map<Id, Id>& substitutes) {
    const Id ownBound = bound_;
    std::vector<Id> ids(other.bound_);
    for (const auto& [theirs, ours] : substitutes) ids[theirs] = ours;
    const auto idHere = [&](Id id) { return id == 0 || ids[id] != 0 ? ids[id] : ids[id] = newId(); };
    const auto renumbered = [&](Instruction instruction) {
        instruction.type = idHere(instruction.type);
        instruction.result = idHere(instruction.result);
        for (const size_t at : instruction.idOperands) instruction.operands[at] = idHere(instruction.operands[at]);
        return instruction;
    };

    ids[other.standardLibrary()] = standardLibrary();
    for (const Instruction& instruction : other.header) require(instruction);
    for (const Instruction& original : other.globals_) {
        if (substitutes.contains(original.result)) continue;
        Instruction instruction = renumbered(original);
        const auto twin = interned_.find(keyOf(instruction.op, instruction.type, instruction.operands));
        if (twin != interned_.end()) {
            ids[original.result] = twin->second;
        } else {
            addGlobal(std::move(instruction));
        }
    }
    for (const Instruction& instruction : other.debug) {
        if (instruction.op == spv::OpName && !substitutes.contains(instruction.operands[0]))
            debug.push_back(renumbered(instruction));
    }
    for (const Instruction& instruction : other.decorations) {
        if (substitutes.contains(instruction.operands[0])) continue;
        Instruction added = renumbered(instruction);
        // Both modules may hold one constant, such as the workgroup's size, and it may be decorated only once.
        const auto isSame = [&](const Instruction& own) {
            return own.op == added.op && own.operands == added.operands;
        };
        if (added.operands[0] >= ownBound || std::ranges::none_of(decorations, isSame))
            decorations.push_back(std::move(added));
    }
    for (const Function& function : other.functions) {
        Function& copy = functions.emplace_back();
        for (const Instruction& instruction : function) {
            // A line's file is left behind with the other strings.
            copy.push_back(instruction.op == spv::OpLine ? instruction : renumbered(instruction));
        }
    }
    return ids;
}

}  // namespace kiln::spirv
