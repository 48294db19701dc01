#include "program/spirv/passes.h"
#include "program/spirv/rewriter.h"

namespace kiln::spirv {
namespace {

// In portable_math.glsl. Null for a function that is exact already.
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
        case GLSLstd450Atan: return "arctangent";
        case GLSLstd450Atan2: return "angleOf";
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

}  // namespace

void usePortableMath(Module& module) {
    const Id single = module.floatType();
    std::map<std::string_view, Id> functions;
    Rewriter::run(module, [&](Rewriter& out, const Instruction& instruction) {
        const char* name = portableNameOf(instruction);
        if (!name || module.scalarOf(instruction.type) != single) return false;
        if (!functions.contains(name)) functions[name] = module.named(name);
        const Words arguments(instruction.operands.begin() + (instruction.op == spv::OpExtInst ? 2 : 0),
                              instruction.operands.end());
        return out.standFor(instruction, out.callPerComponent(functions[name], instruction.type, arguments));
    });
}

}  // namespace kiln::spirv
