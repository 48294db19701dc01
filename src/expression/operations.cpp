#include "expression/operations.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace kiln {
namespace {

// These have twins in expression_library.glsl and expression_library.js.
double flooredRemainder(double a, double b, double) {
    return a - b * std::floor(a / b);
}

double clamped(double x, double low, double high) {
    return std::min(std::max(x, low), high);
}

double smoothStep(double from, double to, double x) {
    if (from == to) return x < from ? 0 : 1;
    const double share = clamped((x - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

double randomAt(double x, double = 0, double = 0) {
    if (!std::isfinite(x)) return NAN;
    auto bits = static_cast<uint32_t>(clamped(flooredRemainder(std::floor(x), 0x1p20, 0), 0, 0x1p20)) + 1;
    for (int round = 0; round < 3; ++round) {
        bits *= 2654435769U;
        bits ^= bits >> 15;
    }
    return (bits >> 8) * 0x1p-24;
}

double noiseAt(double x, double, double) {
    return 2 * std::lerp(randomAt(x), randomAt(x + 1), smoothStep(0, 1, x - std::floor(x))) - 1;
}

}  // namespace

#define OF(result) \
    []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return result; }

const std::vector<Operation>& allOperations() {
    static const std::vector<Operation> table = {
        {"?", 3, OF(a != 0 ? b : c), "({} != 0.0 ? {} : {})", "({} !== 0 ? {} : {})", choicePrecedence},
        {"||", 2, OF(a != 0 || b != 0), "float({} != 0.0 || {} != 0.0)", "Number({} !== 0 || {} !== 0)", 2},
        {"&&", 2, OF(a != 0 && b != 0), "float({} != 0.0 && {} != 0.0)", "Number({} !== 0 && {} !== 0)", 3},
        {"==", 2, OF(a == b), "float({} == {})", "Number({} === {})", 4},
        {"!=", 2, OF(a != b), "float({} != {})", "Number({} !== {})", 4},
        {"<", 2, OF(a < b), "float({} < {})", "Number({} < {})", 5},
        {"<=", 2, OF(a <= b), "float({} <= {})", "Number({} <= {})", 5},
        {">", 2, OF(a > b), "float({} > {})", "Number({} > {})", 5},
        {">=", 2, OF(a >= b), "float({} >= {})", "Number({} >= {})", 5},
        {"+", 2, OF(a + b), "({} + {})", "({} + {})", sumPrecedence},
        {"-", 2, OF(a - b), "({} - {})", "({} - {})", sumPrecedence},
        {"*", 2, OF((a) * (b)), "({} * {})", "({} * {})", 7},
        {"/", 2, OF(a / b), "({} / {})", "({} / {})", 7},
        {"%", 2, flooredRemainder, "kiln_mod({}, {})", "kilnMath.mod({}, {})", 7},
        {"-", 1, OF(-a), "(- {})", "(- {})", unaryPrecedence},
        {"!", 1, OF(a == 0), "float({} == 0.0)", "Number({} === 0)", unaryPrecedence},
        {"abs", 1, OF(std::abs(a)), "abs({})", "Math.abs({})"},
        {"sign", 1, OF(a > 0 ? 1 : (a < 0 ? -1 : a)), "sign({})", "Math.sign({})"},
        {"floor", 1, OF(std::floor(a)), "floor({})", "Math.floor({})"},
        {"ceil", 1, OF(std::ceil(a)), "ceil({})", "Math.ceil({})"},
        {"round", 1, OF(std::round(a)), "kiln_round({})", "kilnMath.round({})"},
        {"trunc", 1, OF(std::trunc(a)), "trunc({})", "Math.trunc({})"},
        {"fract", 1, OF(a - std::floor(a)), "fract({})", "kilnMath.mod({}, 1)"},
        {"mod", 2, flooredRemainder, "kiln_mod({}, {})", "kilnMath.mod({}, {})"},
        {"min", 2, OF(std::min(a, b)), "min({}, {})", "Math.min({}, {})"},
        {"max", 2, OF(std::max(a, b)), "max({}, {})", "Math.max({}, {})"},
        {"clamp", 3, clamped, "min(max({}, {}), {})", "Math.min(Math.max({}, {}), {})"},
        {"saturate", 1, OF(clamped(a, 0, 1)), "clamp({}, 0.0, 1.0)", "Math.min(Math.max({}, 0), 1)"},
        {"mix", 3, OF(a + (b - a) * c), "kiln_mix({}, {}, {})", "kilnMath.mix({}, {}, {})"},
        {"step", 2, OF(a <= b), "float({} <= {})", "Number({} <= {})"},
        {"smoothstep", 3, smoothStep, "kiln_smoothstep({}, {}, {})", "kilnMath.smoothstep({}, {}, {})"},
        {"sqrt", 1, OF(std::sqrt(a)), "sqrt({})", "Math.sqrt({})"},
        {"pow", 2, OF(std::pow(a, b)), "kiln_pow({}, {})", "Math.pow({}, {})"},
        {"exp", 1, OF(std::exp(a)), "exp({})", "Math.exp({})"},
        {"exp2", 1, OF(std::exp2(a)), "exp2({})", "Math.pow(2, {})"},
        {"log", 1, OF(std::log(a)), "log({})", "Math.log({})"},
        {"log2", 1, OF(std::log2(a)), "log2({})", "Math.log2({})"},
        {"sin", 1, OF(std::sin(a)), "sin({})", "Math.sin({})"},
        {"cos", 1, OF(std::cos(a)), "cos({})", "Math.cos({})"},
        {"tan", 1, OF(std::tan(a)), "tan({})", "Math.tan({})"},
        {"asin", 1, OF(std::asin(a)), "asin({})", "Math.asin({})"},
        {"acos", 1, OF(std::acos(a)), "acos({})", "Math.acos({})"},
        {"atan", 1, OF(std::atan(a)), "atan({})", "Math.atan({})"},
        {"atan", 2, OF(std::atan2(a, b)), "atan2({}, {})", "Math.atan2({}, {})"},
        {"atan2", 2, OF(std::atan2(a, b)), "atan2({}, {})", "Math.atan2({}, {})"},
        // Drivers' tanh overflows to NaN.
        {"tanh", 1, OF(std::tanh(a)), "tanh(clamp({}, -20.0, 20.0))", "Math.tanh({})"},
        {"radians", 1, OF(std::numbers::pi / 180 * a), "(0.017453292 * {})", "(Math.PI / 180 * {})"},
        {"degrees", 1, OF(180 / std::numbers::pi * a), "(57.29578 * {})", "(180 / Math.PI * {})"},
        {"random", 1, randomAt, "kiln_random({})", "kilnMath.random({})"},
        {"noise", 1, noiseAt, "kiln_noise({})", "kilnMath.noise({})"},
    };
    return table;
}

#undef OF

const Operation* findOperation(std::string_view name, size_t arity) {
    const auto found = std::ranges::find_if(
        allOperations(), [&](const Operation& each) { return each.arity == arity && each.name == name; });
    return found == allOperations().end() ? nullptr : &*found;
}

}  // namespace kiln
