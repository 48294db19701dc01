// A variable that begins with no value gets a shadow, with a bit for each of its members, elements or components that
// has been written. Where that is too coarse, a part counts as written, so a read may be missed but is never blamed
// wrongly.

#include <algorithm>

#include "debug/probes/checks.h"

namespace kiln::debug {
namespace {

constexpr uint32_t allParts = UINT32_MAX;

class UnsetReadChecks {
public:
    UnsetReadChecks(const ShaderCode& code, ProbeWriter& writer) : code_(code), writer_(writer) {}

    std::vector<Check> run() {
        for (size_t function = 0; function < code_.functions().size(); ++function) {
            for (At at{function, 0}; code_[at].op != spv::OpFunctionEnd; at = at.next()) {
                if (code_[at].op == spv::OpLoad || code_[at].op == spv::OpStore) visit(at);
                // modf and frexp write through a pointer.
                if (code_[at].op == spv::OpExtInst) noteStore(at, code_[at].operands.back());
            }
        }
        return std::move(checks_);
    }

private:
    // A mask of parts, or if `index` is not 0, the one part that it picks.
    struct Parts {
        uint32_t mask = allParts;
        Id index = 0;
    };

    const UserVariable* unsetVariable(const Access& access) const {
        const UserVariable* variable = code_.variable(access.root);
        return variable && variable->isUnset ? variable : nullptr;
    }

    Id shadowOf(Id variable, size_t function) {
        Id& shadow = shadows_[variable];
        const Id word = writer_.module().uintType();
        if (shadow == 0)
            shadow = code_.variable(variable)->isGlobal ? writer_.newGlobal(word) : writer_.newLocal(function, word);
        return shadow;
    }

    Parts partsOf(const Access& access, const DataType& type) const {
        if (access.indices.empty() || type.partCount > 32) return {};
        const std::optional<double> constant = code_.module().constantValue(access.indices[0]);
        return constant ? Parts{1U << static_cast<uint32_t>(*constant)} : Parts{0, access.indices[0]};
    }

    static Id maskOf(Rewriter& out, const Parts& parts) {
        spirv::Module& module = out.module();
        if (parts.index == 0) return module.uintConstant(parts.mask);
        const Id distance =
            out.binary(spv::OpBitwiseAnd, parts.index, module.integerConstant(out.typeOf(parts.index), 31));
        return out.value(spv::OpShiftLeftLogical, module.uintType(), {module.uintConstant(1), distance});
    }

    // Kiln gives such a GLSL variable zero where it is declared, or else a twin that is never written.
    bool isDeclaration(At store, const Access& access, const UserVariable& variable) const {
        if (code_.usersOf(access.root).front() != store || code_.textLineOf(store) != variable.declaredAt ||
            variable.isGlobal || code_.definitionOf(access.root).op != spv::OpVariable)
            return false;
        const Instruction& value = code_.definitionOf(code_[store].operands[1]);
        if (variable.type->isNumeric()) return code_.module().findGlobal(value.result) != nullptr;
        return value.op == spv::OpLoad && !code_.variable(value.operands[0]);
    }

    void noteStore(At at, Id pointer) {
        const Access access = code_.accessOf(pointer);
        const UserVariable* variable = unsetVariable(access);
        if (!variable) return;
        const Id shadow = shadowOf(access.root, at.function);
        if (code_[at].op == spv::OpStore && isDeclaration(at, access, *variable))
            return writer_.before(at, [shadow](Rewriter& out) { out.store(shadow, out.module().uintConstant(0)); });
        writer_.before(at, [&writer = writer_, shadow, parts = partsOf(access, *variable->type)](Rewriter& out) {
            writer.update(out, shadow, spv::OpBitwiseOr, maskOf(out, parts));
        });
    }

    // Of a whole value. A copy uses no part in particular, and is blamed only if none was written.
    Parts partsUsedOf(Id loaded, const DataType& type) const {
        Parts parts{0};
        const uint32_t whole = type.partCount < 32 ? (1U << std::max<size_t>(type.partCount, 1)) - 1 : allParts;
        for (const At at : code_.usersOf(loaded)) {
            const Instruction& user = code_[at];
            if (user.op == spv::OpVectorShuffle) {
                for (const uint32_t lane : std::span(user.operands).subspan(2))
                    parts.mask |= 1U << lane % type.partCount;
            } else if (user.op == spv::OpCompositeExtract) {
                parts.mask |= 1U << user.operands[1] % 32;
            } else if (user.op != spv::OpStore && user.op != spv::OpReturnValue) {
                parts.mask = whole;
            }
        }
        return parts;
    }

    // It is passed as `inout`, so the function may only mean to write it.
    bool isLent(Id loaded) const {
        return std::ranges::any_of(code_.usersOf(loaded), [&](At at) {
            if (code_[at].op != spv::OpStore || !code_.isArgumentVariable(code_[at].operands[0])) return false;
            return code_[code_.usersOf(code_[at].operands[0]).back()].op == spv::OpLoad;
        });
    }

    void visit(At at) {
        const Instruction& instruction = code_[at];
        if (instruction.op == spv::OpStore) return noteStore(at, instruction.operands[0]);
        const Access access = code_.accessOf(instruction.operands[0]);
        const UserVariable* variable = unsetVariable(access);
        if (!variable || !code_.lineOf(at).file || code_.usersOf(instruction.result).empty() ||
            isLent(instruction.result))
            return;
        const DataType& type = *variable->type;
        const Parts parts = access.indices.empty() ? partsUsedOf(instruction.result, type) : partsOf(access, type);
        const auto isUnset = [&writer = writer_, shadow = shadowOf(access.root, at.function), parts](Rewriter& out,
                                                                                                     Id) {
            spirv::Module& module = out.module();
            const Id written = writer.load(out, shadow);
            if (parts.mask == 0 && parts.index == 0)
                return out.value(spv::OpIEqual, module.boolType(), {written, module.uintConstant(0)});
            const Id mask = maskOf(out, parts);
            return out.value(spv::OpINotEqual, module.boolType(), {out.binary(spv::OpBitwiseAnd, written, mask), mask});
        };
        checks_.push_back({{code_.lineOf(at), Hazard::Kind::UnsetRead, variable->name}, at, false, isUnset});
    }

    const ShaderCode& code_;
    ProbeWriter& writer_;
    std::vector<Check> checks_;
    std::unordered_map<Id, Id> shadows_;
};

}  // namespace

std::vector<Check> findUnsetReadChecks(const ShaderCode& code, ProbeWriter& writer) {
    return UnsetReadChecks(code, writer).run();
}

}  // namespace kiln::debug
