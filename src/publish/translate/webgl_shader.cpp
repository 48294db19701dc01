// WebGL 2 has no `precise`, and NVIDIA's Vulkan compiler fuses and reorders arithmetic differently at each place where
// a function is inlined. A hash then gives one cell two values, and noise tears. So in the functions that wrap numbers
// round, each operand and result passes through an integer XOR with a uniform that is zero, which no compiler can see
// through. Other functions only gain rounding errors, and stay fast.
#include "publish/translate/webgl_shader.h"

#include <algorithm>
#include <cstring>

#include "core/text.h"
#include "glsl/library.h"
#include "program/compile.h"
#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"
#include "publish/embedded.h"

namespace kiln {
namespace {

using spirv::Id;
using spirv::Instruction;

bool wrapsNumbers(const spirv::Module& module, const Instruction& instruction) {
    if (instruction.op == spv::OpFunctionCall) {
        const std::string name = module.nameOf(instruction.operands[0]);
        return name == "metal_fract" || name == "metal_fmod";
    }
    const GLSLstd450 function = spirv::standardFunction(instruction);
    return function == GLSLstd450Fract || function == GLSLstd450Floor || instruction.op == spv::OpFMod;
}

// With all that they call.
std::set<Id> functionsThatWrap(const spirv::Module& module) {
    std::set<Id> found;
    for (size_t before = 1; before != found.size();) {
        before = found.size();
        for (const spirv::Function& function : module.functions) {
            const auto wraps = [&](const Instruction& each) { return wrapsNumbers(module, each); };
            if (!found.contains(function[0].result) && std::ranges::none_of(function, wraps)) continue;
            found.insert(function[0].result);
            for (const Instruction& each : function) {
                if (each.op == spv::OpFunctionCall) found.insert(each.operands[0]);
            }
        }
        if (found.empty()) break;
    }
    return found;
}

Id addZeroUniform(spirv::Module& module) {
    const Id pointer = module.intern(spv::OpTypePointer, 0, {spv::StorageClassUniformConstant, module.uintType()});
    const Id zero = module.newId();
    module.addGlobal({spv::OpVariable, pointer, zero, {spv::StorageClassUniformConstant}});
    constexpr std::string_view name = "host_zero";
    spirv::Words operands(1 + name.size() / sizeof(Id) + 1);
    operands[0] = zero;
    std::memcpy(&operands[1], name.data(), name.size());
    const auto firstName = std::ranges::find(module.debug, spv::OpName, &Instruction::op);
    module.debug.insert(firstName, {spv::OpName, 0, 0, operands});
    return zero;
}

void raiseBarriers(spirv::Module& module, const std::set<Id>& functions) {
    const Id zero = addZeroUniform(module);
    std::set<Id> hidden;
    bool isGuarded = false;
    spirv::Rewriter::run(module, [&](spirv::Rewriter& out, const Instruction& instruction) {
        const spv::Op op = instruction.op;
        if (op == spv::OpFunction) isGuarded = functions.contains(instruction.result);
        if (op == spv::OpCompositeExtract || op == spv::OpCopyObject) {
            if (hidden.contains(instruction.operands[0])) hidden.insert(instruction.result);
        }
        const bool isProduct = op == spv::OpFMul || op == spv::OpVectorTimesScalar;
        if (!isGuarded || (!isProduct && op != spv::OpFAdd && op != spv::OpFSub)) return false;
        const auto hide = [&](Id value) {
            if (module.findGlobal(value) || hidden.contains(value)) return value;
            const Id type = out.typeOf(value);
            const uint32_t lanes = module.componentsOf(type);
            const Id bitsType = module.vectorType(module.uintType(), lanes);
            const Id mask = out.value(spv::OpLoad, module.uintType(), {zero});
            const Id bits = out.binary(spv::OpBitwiseXor, out.value(spv::OpBitcast, bitsType, {value}),
                                       lanes == 1 ? mask : out.construct(bitsType, spirv::Words(lanes, mask)));
            return out.value(spv::OpBitcast, type, {bits});
        };
        const spirv::Words operands = {hide(instruction.operands[0]), hide(instruction.operands[1])};
        hidden.insert(instruction.result);
        return out.standFor(instruction, hide(out.value(op, instruction.type, operands)));
    });
}

// GPUs' own min and max already return the operand that is not NaN. Spelling that out would triple their cost.
void usePlainOrderings(spirv::Module& module) {
    for (spirv::Function& function : module.functions) {
        for (Instruction& each : function) {
            const GLSLstd450 called = spirv::standardFunction(each);
            if (called == GLSLstd450NMin) each.operands[1] = GLSLstd450FMin;
            if (called == GLSLstd450NMax) each.operands[1] = GLSLstd450FMax;
            if (called == GLSLstd450NClamp) each.operands[1] = GLSLstd450FClamp;
        }
    }
}

}  // namespace

std::string laterFunctionsFor(std::string_view code) {
    std::string text;
    for (const std::string& generic :
         glsl::definitionsFrom(embedded::later_functions_glsl, glsl::parseCompiled(code).unboundNames())) {
        text += replaceAll(replaceAll(replaceAll(generic, "FLOAT", "float"), "UINT", "uint"), "INT", "int");
        for (const std::string lanes : {"2", "3", "4"}) {
            if (generic.find("INT") == std::string::npos && generic.find("FLOAT") == std::string::npos) break;
            text += replaceAll(replaceAll(replaceAll(generic, "FLOAT", "vec" + lanes), "UINT", "uvec" + lanes), "INT",
                               "ivec" + lanes);
        }
    }
    return text;
}

std::string webGlShader(const Pass& pass, Math math) {
    spirv::Module module(pass.spirv);
    const std::set<Id> guarded = functionsThatWrap(module);
    spirv::zeroVariables(module);
    spirv::defineEdgeCases(module);
    usePlainOrderings(module);
    if (math != Math::Fast && !guarded.empty()) {
        spirv::expandCompoundArithmetic(module);
        raiseBarriers(module, guarded);
    }
    std::string text = crossToWebGl(module.words(), UniformForm::Block);
    constexpr std::string_view lastOfHead = "precision highp int;\n";
    text.insert(text.find(lastOfHead) + lastOfHead.size(), laterFunctionsFor(text));
    if (const std::string fault = webGlFault(text); !fault.empty()) fail("{}", fault);
    return text;
}

std::string plainWebGlShader(const Pass& pass) {
    spirv::Module module(pass.spirv);
    usePlainOrderings(module);
    return crossToWebGl(module.words(), UniformForm::Structure);
}

}  // namespace kiln
