#include <bit>

#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

// In library/portable_math.glsl. Null for a function that is exact already.
const char* portableNameOf(const Instruction& instruction) {
    if (instruction.op == spv::OpFDiv) return "quotient";
    switch (standardFunction(instruction)) {
        case GLSLstd450Sqrt: return "squareRoot";
        case GLSLstd450InverseSqrt: return "inverseRoot";
        case GLSLstd450Sin: return "sine";
        case GLSLstd450Cos: return "cosine";
        case GLSLstd450Tan: return "tangent";
        case GLSLstd450Asin: return "arcsine";
        case GLSLstd450Acos: return "arccosine";
        case GLSLstd450Atan: return "arctangentOrNan";
        case GLSLstd450Atan2: return "angleOrNan";
        case GLSLstd450Sinh: return "hyperbolicSine";
        case GLSLstd450Cosh: return "hyperbolicCosine";
        case GLSLstd450Tanh: return "hyperbolicTangent";
        case GLSLstd450Asinh: return "areaSine";
        case GLSLstd450Acosh: return "areaCosine";
        case GLSLstd450Atanh: return "areaTangent";
        case GLSLstd450Exp: return "exponential";
        case GLSLstd450Exp2: return "powerOfTwo";
        case GLSLstd450Log: return "logarithm";
        case GLSLstd450Log2: return "binaryLogarithm";
        case GLSLstd450Pow: return "anyPower";
        case GLSLstd450Fma: return "productPlus";
        case GLSLstd450Fract: return "fraction";
        case GLSLstd450Round: return "nearestEven";
        case GLSLstd450Radians: return "inRadians";
        case GLSLstd450Degrees: return "inDegrees";
        default: return nullptr;
    }
}

// The same, for functions that take a whole vector or matrix. Empty for others.
std::string portableCompositeNameOf(Rewriter& out, const Instruction& instruction) {
    const auto sized = [&](std::string_view name) {
        Module& module = out.module();
        const Id matrix = out.typeOf(instruction.operands[2]);
        const bool isSingle = module.scalarOf(matrix) == module.floatType();
        return isSingle ? fmt::format("{}{}", name, module.componentsOf(matrix)) : "";
    };
    switch (standardFunction(instruction)) {
        case GLSLstd450Determinant: return sized("determinant");
        case GLSLstd450MatrixInverse: return sized("inverse");
        case GLSLstd450PackSnorm4x8: return "toSnorm8";
        case GLSLstd450PackUnorm4x8: return "toUnorm8";
        case GLSLstd450PackSnorm2x16: return "toSnorm16";
        case GLSLstd450PackUnorm2x16: return "toUnorm16";
        case GLSLstd450PackHalf2x16: return "toHalves";
        case GLSLstd450UnpackSnorm4x8: return "fromSnorm8";
        case GLSLstd450UnpackUnorm4x8: return "fromUnorm8";
        case GLSLstd450UnpackSnorm2x16: return "fromSnorm16";
        case GLSLstd450UnpackUnorm2x16: return "fromUnorm16";
        case GLSLstd450UnpackHalf2x16: return "fromHalves";
        default: return "";
    }
}

}  // namespace

void usePortableMath(Module& module) {
    const Id single = module.floatType();
    std::map<std::string, Id> functions;
    const auto functionNamed = [&](const std::string& name) {
        Id& function = functions[name];
        return function != 0 ? function : function = module.named(name);
    };
    Rewriter::run(module, [&](Rewriter& out, const Instruction& instruction) {
        if (const std::string name = portableCompositeNameOf(out, instruction); !name.empty()) {
            return out.standFor(instruction,
                                out.call(functionNamed(name), instruction.type, {instruction.operands[2]}));
        }
        const char* name = portableNameOf(instruction);
        if (!name || module.scalarOf(instruction.type) != single) return false;
        const Words arguments(instruction.operands.begin() + (instruction.op == spv::OpExtInst ? 2 : 0),
                              instruction.operands.end());
        return out.standFor(instruction, out.callPerComponent(functionNamed(name), instruction.type, arguments));
    });
}

void requestFloatControl(Module& module, spv::ExecutionMode control) {
    constexpr std::array<char, 24> extension = {"SPV_KHR_float_controls"};
    const auto name = std::bit_cast<std::array<uint32_t, 6>>(extension);
    const bool flushes = control == spv::ExecutionModeDenormFlushToZero;
    module.require({spv::OpCapability,
                    0,
                    0,
                    {flushes ? spv::CapabilityDenormFlushToZero : spv::CapabilitySignedZeroInfNanPreserve}});
    module.require({spv::OpExtension, 0, 0, {name.begin(), name.end()}});
    module.entry.push_back({spv::OpExecutionMode, 0, 0, {module.entryFunction(), control, 32}});
}

}  // namespace kiln::spirv
