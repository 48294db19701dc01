// NaN and infinity are made where a result is further from finite than all of its operands.

#include <algorithm>
#include <bit>

#include "core/text.h"
#include "debug/probes/checks.h"
#include "debug/probes/operations.h"
#include "debug/probes/step_sites.h"

namespace kiln::debug {
namespace {

constexpr uint32_t infinityBits = 0x7F800000;
// The least number that rounds to a half's infinity.
constexpr uint32_t halfOverflowBits = std::bit_cast<uint32_t>(65520.0F);

class ArithmeticChecks {
public:
    ArithmeticChecks(const ShaderCode& code, ProbeWriter& writer) : code_(code), writer_(writer) {}

    std::vector<Check> run() {
        forEachUserInstruction(code_, [&](At at) { visit(at); });
        std::optional<StepSite> entry;
        for (const StepSite& step : findStepSites(code_)) {
            const TypePointer& type = step.site.type;
            if (step.site.kind == Site::Kind::Enter && (!entry || entry->site.textLine < step.site.textLine))
                entry = step;
            if (type && type->isReal() && type->name.starts_with("half")) checkHalf(step);
        }
        if (entry)
            checks_.push_back(
                {{entry->site.place, Hazard::Kind::NanFromOutside, entry->site.name}, entry->at, false, always});
        return std::move(checks_);
    }

private:
    // An instruction, or a call of a built-in function that is written in GLSL.
    struct Use {
        At at;
        std::string name;
        Words operands;
        std::string pattern;
    };

    bool isReal(Id value) const { return code_.typeOf(code_.definitionOf(value).type)->isReal(); }

    static std::string patternOfCall(const std::string& name, size_t count) {
        return fmt::format("{}({})", name, join(std::vector<std::string>(count, "{}"), ", "));
    }

    void add(const Use& use, Hazard::Kind kind, bool isAfter, Check::Condition condition) {
        checks_.push_back(
            {{code_.lineOf(use.at), kind, use.name}, use.at, isAfter, std::move(condition), use.operands, use.pattern});
    }

    static Id always(Rewriter& out, Id) {
        return out.module().intern(spv::OpConstantTrue, out.module().boolType(), {});
    }

    // Of the component of a constant that is furthest from finite. A compiler has worked it out, as from sqrt(-1.0).
    uint32_t magnitudeOfConstant(Id id) const {
        const Instruction& value = code_.definitionOf(id);
        const Instruction* cast = value.op == spv::OpBitcast ? code_.module().findGlobal(value.operands[0]) : nullptr;
        const Instruction& constant = cast ? *cast : value;
        if (constant.op == spv::OpConstant && code_.typeOf(value.type)->scalar == DataType::Scalar::Float)
            return constant.operands[0] & INT32_MAX;
        uint32_t greatest = 0;
        if (value.op != spv::OpConstantComposite) return greatest;
        for (const Id part : value.operands) greatest = std::max(greatest, magnitudeOfConstant(part));
        return greatest;
    }

    void checkConstants(At at) {
        const Instruction& instruction = code_[at];
        if (instruction.op == spv::OpLine || instruction.op == spv::OpPhi || instruction.op == spv::OpVariable) return;
        for (const size_t operand :
             std::span(instruction.idOperands).subspan(instruction.op == spv::OpExtInst ? 1 : 0)) {
            const uint32_t magnitude = magnitudeOfConstant(instruction.operands[operand]);
            if (magnitude < infinityBits) continue;
            const std::string text = lowerCase(code_.lineOf(at).locate().lineText);
            const auto isNamed = [&](const char* word) { return text.find(word) != std::string::npos; };
            if (std::ranges::any_of(std::array{"inf", "nan", "huge_val", "bitstofloat"}, isNamed)) continue;
            add({at, "an expression of constants"},
                magnitude > infinityBits ? Hazard::Kind::Nan : Hazard::Kind::Infinity, false, always);
        }
    }

    void visit(At at) {
        const Instruction& instruction = code_[at];
        checkConstants(at);
        if (instruction.op == spv::OpFunctionCall) return visitCall(at);
        const Operation operation = operationOf(instruction);
        const bool isStandard = instruction.op == spv::OpExtInst;
        Use use{at, operation.name, {instruction.operands.begin() + (isStandard ? 2 : 0), instruction.operands.end()}};
        const GLSLstd450 function = spirv::standardFunction(instruction);
        if (function == GLSLstd450NClamp || function == GLSLstd450FClamp) return checkClamp(use);
        if (instruction.op >= spv::OpUDiv && instruction.op <= spv::OpFMod && instruction.op != spv::OpFDiv)
            checkDivisor(use, instruction.op);
        if (use.name.empty()) return;
        use.pattern =
            operation.sign ? fmt::format("{{}} {} {{}}", operation.sign) : patternOfCall(use.name, use.operands.size());
        checkResult(use);
    }

    // One that reads a texture or a buffer may only be passing a NaN on.
    void visitCall(At at) {
        const Instruction& call = code_[at];
        const size_t callee = code_.functionNumbered(call.operands[0]);
        const auto isOutside = [&](At inner) {
            const Instruction& instruction = code_[inner];
            return code_.lineOf(inner).file ||
                   (instruction.op == spv::OpLoad &&
                    code_.module().findGlobal(code_.accessOf(instruction.operands[0]).root));
        };
        if (code_.functions()[callee].isUsers || !isReal(call.result) || reaches(code_, callee, isOutside, impure_))
            return;
        Use use{at, code_.functions()[callee].name == "powr" ? "pow" : code_.functions()[callee].name};
        for (const Id argument : std::span(call.operands).subspan(1)) {
            const Id value = code_.valueOfArgument(argument);
            if (value != 0 && code_.typeOf(code_.definitionOf(value).type)->isNumeric()) use.operands.push_back(value);
        }
        use.pattern = patternOfCall(use.name, use.operands.size());
        if (std::ranges::none_of(use.operands, [&](Id operand) { return isReal(operand); })) return;
        if (use.name != "half") return checkResult(use);
        use.name = "a result";
        use.pattern = "{}";
        add(use, Hazard::Kind::HalfOverflow, false, [&writer = writer_, value = use.operands.at(0)](Rewriter& out, Id) {
            return overflowsHalf(writer, out, value);
        });
    }

    static Id compareBits(Rewriter& out, spv::Op comparison, Id bits, uint32_t limit) {
        return out.value(comparison, out.module().boolType(), {bits, out.module().uintConstant(limit)});
    }

    static Id overflowsHalf(ProbeWriter& writer, Rewriter& out, Id value) {
        const Id magnitude = writer.magnitudeOf(out, value);
        return out.binary(spv::OpLogicalAnd, compareBits(out, spv::OpUGreaterThanEqual, magnitude, halfOverflowBits),
                          compareBits(out, spv::OpULessThan, magnitude, infinityBits));
    }

    static Id isNegative(Rewriter& out, Id value) {
        return holdsAnywhere(out, spv::OpFOrdLessThan, value, out.module().nullConstant(out.typeOf(value)));
    }

    void checkResult(const Use& use) {
        Words reals;
        std::ranges::copy_if(use.operands, std::back_inserter(reals), [&](Id operand) { return isReal(operand); });
        const Id base = use.name == "pow" && !reals.empty() ? reals.front() : 0;
        const auto makes = [&](bool isNan) {
            return [&writer = writer_, reals, base, isNan](Rewriter& out, Id result) {
                Id made = compareBits(out, isNan ? spv::OpUGreaterThan : spv::OpIEqual, writer.magnitudeOf(out, result),
                                      infinityBits);
                for (const Id operand : reals) {
                    made = out.binary(spv::OpLogicalAnd, made,
                                      compareBits(out, isNan ? spv::OpULessThanEqual : spv::OpULessThan,
                                                  writer.magnitudeOf(out, operand), infinityBits));
                }
                if (base == 0) return made;
                return out.binary(spv::OpLogicalAnd, made,
                                  out.value(spv::OpLogicalNot, out.typeOf(made), {isNegative(out, base)}));
            };
        };
        add(use, Hazard::Kind::Nan, true, makes(true));
        add(use, Hazard::Kind::Infinity, true, makes(false));
        if (base != 0)
            add(use, Hazard::Kind::NegativePower, true, [base](Rewriter& out, Id) { return isNegative(out, base); });
        if (use.name == "smoothstep" && reals.size() == 3) {
            add(use, Hazard::Kind::ReversedSmoothstep, false, [reals](Rewriter& out, Id) {
                return holdsAnywhere(out, spv::OpFOrdGreaterThanEqual, reals[0], reals[1]);
            });
        }
    }

    void checkClamp(Use use) {
        use.name = "clamp";
        use.pattern = patternOfCall(use.name, 3);
        add(use, Hazard::Kind::ReversedClamp, false, [operands = use.operands](Rewriter& out, Id) {
            return holdsAnywhere(out, spv::OpFOrdGreaterThan, operands[1], operands[2]);
        });
    }

    void checkDivisor(Use use, spv::Op op) {
        const bool isQuotient = op == spv::OpUDiv || op == spv::OpSDiv;
        use.name = op == spv::OpFMod ? "mod" : "integer division";
        use.pattern = op == spv::OpFMod ? "mod({}, {})" : isQuotient ? "{} / {}" : "{} % {}";
        add(use, Hazard::Kind::DivisionByZero, false, [op, divisor = use.operands[1]](Rewriter& out, Id) {
            return holdsAnywhere(out, op == spv::OpFMod ? spv::OpFOrdEqual : spv::OpIEqual, divisor,
                                 out.module().nullConstant(out.typeOf(divisor)));
        });
    }

    // Unless halves are rounded exactly, they are floats, and show only where they are kept or returned.
    void checkHalf(const StepSite& step) {
        const Site& site = step.site;
        if (site.kind == Site::Kind::Parameter) return;
        At store = step.at;
        --store.instruction;
        const bool isAssignment = site.kind == Site::Kind::Assignment;
        const Id value = isAssignment ? code_[store].operands[1] : step.value.root;
        const std::string subject = site.kind == Site::Kind::Return ? "the result" : "'" + site.name + "'";
        checks_.push_back({{site.place, Hazard::Kind::HalfOverflow, subject},
                           step.at,
                           false,
                           [&writer = writer_, value](Rewriter& out, Id) { return overflowsHalf(writer, out, value); },
                           {value},
                           "{}"});
    }

    const ShaderCode& code_;
    ProbeWriter& writer_;
    std::vector<Check> checks_;
    std::map<size_t, bool> impure_;
};

}  // namespace

std::vector<Check> findArithmeticChecks(const ShaderCode& code, ProbeWriter& writer) {
    return ArithmeticChecks(code, writer).run();
}

}  // namespace kiln::debug
