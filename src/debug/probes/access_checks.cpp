// Checks of what a shader reaches for: elements of arrays and buffers, and its neighbours' values.

#include <algorithm>

#include "debug/probes/checks.h"

namespace kiln::debug {
namespace {

class AccessChecks {
public:
    AccessChecks(const ShaderCode& code, ProbeWriter& writer) : code_(code), writer_(writer) {}

    std::vector<Check> run() {
        forEachUserInstruction(code_, [&](At at) { visit(at); });
        for (size_t function = 0; function < code_.functions().size() && wasOutside_ != 0; ++function) {
            for (At at{function, 0}; code_[at].op != spv::OpFunctionEnd; at = at.next()) {
                if (isBoundsTest(at)) noteBoundsTest(at);
            }
        }
        return std::move(checks_);
    }

private:
    void visit(At at) {
        const Instruction& instruction = code_[at];
        if (instruction.op == spv::OpAccessChain) checkChain(at);
        if (instruction.op == spv::OpVectorExtractDynamic || instruction.op == spv::OpVectorInsertDynamic) {
            const Id vector = code_.definitionOf(instruction.operands[0]).type;
            checkIndex(at, code_.typeOf(vector)->name, instruction.operands.back(), code_.typeOf(vector)->partCount);
        }
        if (needsNeighbours(at)) checkQuad(at, nameOfDerivative(instruction.op));
        if (instruction.op != spv::OpFunctionCall) return;
        const size_t callee = code_.functionNumbered(instruction.operands[0]);
        const ShaderFunction& function = code_.functions()[callee];
        if (function.isUsers) return;
        if (reaches(code_, callee, [&](At inner) { return needsNeighbours(inner); }, derivatives_))
            checkQuad(at, function.name);
        if (reaches(code_, callee, [&](At inner) { return isBoundsTest(inner); }, bounded_)) checkBuffer(at, function);
    }

    void checkChain(At at) {
        const Words& operands = code_[at].operands;
        const spirv::Module& module = code_.module();
        const Id whole = module.pointeeOf(code_.definitionOf(operands[0]).type);
        const UserVariable* variable = code_.variable(code_.accessOf(operands[0]).root);
        const DataType* type = code_.typeOf(whole).get();
        std::string name = variable ? variable->name : type->name;
        for (const Id index : std::span(operands).subspan(1)) {
            if (type->parts.empty()) return;
            const std::optional<double> constant = module.constantValue(index);
            const auto part = static_cast<size_t>(constant.value_or(0));
            if (!constant) checkIndex(at, name, index, type->partCount);
            // A loose uniform is a member of a block that the user never named.
            const bool isUniform = !variable && type->kind == DataType::Kind::Struct && module.findGlobal(operands[0]);
            name += constant ? type->accessor(part) : "[]";
            if (isUniform) name = type->parts[part].name;
            type = &type->part(part);
        }
    }

    void checkIndex(At at, const std::string& name, Id index, size_t length) {
        const auto isOutside = [index, length](Rewriter& out, Id) {
            spirv::Module& module = out.module();
            return out.value(spv::OpUGreaterThanEqual, module.boolType(),
                             {index, module.integerConstant(out.typeOf(index), length)});
        };
        checks_.push_back({{code_.lineOf(at), Hazard::Kind::IndexOutOfRange, name},
                           at,
                           false,
                           isOutside,
                           {index},
                           fmt::format("index {{}} of {}", length)});
    }

    // Metal's buffers are reached through the functions of memory_helpers.glsl, each of which tests its offset.
    bool isBoundsTest(At at) const {
        constexpr std::array helpers = {"load", "store", "fetch_", "exchange", "compare_exchange", "write_texel"};
        const ShaderFunction& function = code_.functions()[at.function];
        return code_[at].op == spv::OpULessThan && !function.place.file &&
               std::ranges::any_of(helpers, [&](const char* name) { return function.name.starts_with(name); });
    }

    void noteBoundsTest(At at) {
        writer_.before(at.next(), [&writer = writer_, flag = wasOutside_, isInside = code_[at].result](Rewriter& out) {
            writer.update(out, flag, spv::OpLogicalOr, out.value(spv::OpLogicalNot, out.typeOf(isInside), {isInside}));
        });
    }

    void checkBuffer(At at, const ShaderFunction& callee) {
        if (wasOutside_ == 0) wasOutside_ = writer_.newGlobal(writer_.module().boolType());
        writer_.before(at, [flag = wasOutside_](Rewriter& out) {
            out.store(flag, out.module().nullConstant(out.module().boolType()));
        });
        const bool isLoad = callee.name.starts_with("load_");
        const bool isTexel = callee.name == "write_texel";
        const std::string name = isLoad              ? callee.name.substr(5)
                                 : callee.storedType ? callee.name
                                 : isTexel           ? "texture"
                                                     : "buffer";
        checks_.push_back(
            {{code_.lineOf(at), Hazard::Kind::IndexOutOfRange, name},
             at.next(),
             false,
             [&writer = writer_, flag = wasOutside_](Rewriter& out, Id) { return writer.load(out, flag); },
             {code_.valueOfArgument(code_[at].operands.at(1))},
             isTexel ? "texel {}" : "byte {}"});
    }

    static std::string nameOfDerivative(spv::Op op) {
        if (op < spv::OpDPdx) return "choosing a mip level";
        constexpr std::array names = {"dFdx", "dFdy", "fwidth"};
        return names.at((op - spv::OpDPdx) % names.size());
    }

    // With no mip levels to choose from, a texture gives the same whatever the derivatives are.
    bool needsNeighbours(At at) const {
        const Instruction& instruction = code_[at];
        if (instruction.op >= spv::OpDPdx && instruction.op <= spv::OpFwidthCoarse) return true;
        if (instruction.op != spv::OpImageSampleImplicitLod && instruction.op != spv::OpImageSampleProjImplicitLod)
            return false;
        const Instruction& image = code_.definitionOf(instruction.operands[0]);
        const std::optional<uint32_t> slot = image.op == spv::OpLoad
                                                 ? code_.module().decoration(image.operands[0], spv::DecorationBinding)
                                                 : std::nullopt;
        return std::ranges::any_of(code_.pass().textures, [&](const TextureUse& use) {
            return use.sampler.mips != MipFilter::None && use.slot == slot.value_or(use.slot);
        });
    }

    void checkQuad(At at, const std::string& name) {
        const auto hasParted = [&writer = writer_](Rewriter& out, Id) {
            return writer.call(out, "kilnQuadHasParted", {});
        };
        checks_.push_back({{code_.lineOf(at), Hazard::Kind::DivergentDerivative, name}, at, false, hasParted});
    }

    const ShaderCode& code_;
    ProbeWriter& writer_;
    std::vector<Check> checks_;
    std::map<size_t, bool> derivatives_;
    std::map<size_t, bool> bounded_;
    Id wasOutside_ = 0;
};

}  // namespace

std::vector<Check> findAccessChecks(const ShaderCode& code, ProbeWriter& writer) {
    return AccessChecks(code, writer).run();
}

}  // namespace kiln::debug
