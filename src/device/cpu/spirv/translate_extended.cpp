// GLSL.std.450. What serves floats and doubles alike is written here; what needs only floats is in library/.

#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>
#include <numbers>

#include "device/cpu/ir/number.h"
#include "device/cpu/spirv/layout.h"
#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

const std::map<uint32_t, std::string> componentFunctions = {
    {GLSLstd450Sin, "sine"},
    {GLSLstd450Cos, "cosine"},
    {GLSLstd450Tan, "tangent"},
    {GLSLstd450Asin, "arcsine"},
    {GLSLstd450Acos, "arccosine"},
    {GLSLstd450Atan, "arctangent"},
    {GLSLstd450Atan2, "angleOf"},
    {GLSLstd450Sinh, "hyperbolicSine"},
    {GLSLstd450Cosh, "hyperbolicCosine"},
    {GLSLstd450Tanh, "hyperbolicTangent"},
    {GLSLstd450Asinh, "areaSine"},
    {GLSLstd450Acosh, "areaCosine"},
    {GLSLstd450Atanh, "areaTangent"},
    {GLSLstd450Pow, "power"},
    {GLSLstd450Exp, "exponential"},
    {GLSLstd450Exp2, "powerOfTwo"},
    {GLSLstd450Log, "logarithm"},
    {GLSLstd450Log2, "binaryLogarithm"},
};

const std::map<uint32_t, std::string> vectorFunctions = {
    {GLSLstd450PackSnorm4x8, "toSnorm8"},       {GLSLstd450PackUnorm4x8, "toUnorm8"},
    {GLSLstd450PackSnorm2x16, "toSnorm16"},     {GLSLstd450PackUnorm2x16, "toUnorm16"},
    {GLSLstd450PackHalf2x16, "toHalves"},       {GLSLstd450UnpackSnorm4x8, "fromSnorm8"},
    {GLSLstd450UnpackUnorm4x8, "fromUnorm8"},   {GLSLstd450UnpackSnorm2x16, "fromSnorm16"},
    {GLSLstd450UnpackUnorm2x16, "fromUnorm16"}, {GLSLstd450UnpackHalf2x16, "fromHalves"},
};

bool isInvariant(Number number) {
    return number.builder->isInvariant(number.value);
}

bool isNeverNan(const Builder& builder, Value value, int depth = 4) {
    const Node& node = builder[value];
    const auto operandIsNot = [&](int index) {
        return depth > 0 && isNeverNan(builder, node.operands[index], depth - 1);
    };
    switch (node.op) {
        case Op::Constant: return !std::isnan(*builder.constantReal(value));
        case Op::Min:
        case Op::Max: return operandIsNot(1);
        case Op::Abs:
        case Op::Negate: return operandIsNot(0);
        default: return false;
    }
}

// Gives the operand that is not NaN. The machine's instruction does that by itself if its second operand is a number,
// and an invariant can be made one before the kernel starts.
Number extreme(Op op, Number a, Number b) {
    if (isNeverNan(*a.builder, a.value) && !isNeverNan(*b.builder, b.value)) return apply(op, b, a);
    if (isNeverNan(*b.builder, b.value)) return apply(op, a, b);
    if (isInvariant(a) == isInvariant(b)) return select(equal(b, b), apply(op, a, b), a);
    if (isInvariant(a)) std::swap(a, b);
    const double infinity = std::numeric_limits<double>::infinity();
    return apply(op, a, select(equal(b, b), b, b.like(op == Op::Min ? infinity : -infinity)));
}

Number clamp(Number x, Number low, Number high) {
    return apply(Op::Min, apply(Op::Max, x, low), high);
}

Number sign(Number x) {
    return select(x.like(0) < x, x.like(1), select(x < x.like(0), x.like(-1), x.like(0)));
}

Number highestBit(Number x) {
    return x.like(31) - apply(Op::LeadingZeros, x);
}

Number powerOfTwo(Type type, Number exponent) {
    const bool isDouble = type == Type::Double;
    const Number high =
        apply(Op::ShiftLeft, exponent + exponent.like(isDouble ? 1023 : 127), exponent.like(isDouble ? 20 : 23));
    return {high.builder, fromWords(*high.builder, type, isDouble ? high.like(0).value : high.value, high.value)};
}

// In two steps, since the whole power may be out of range where the product is not.
Number scaleByPowerOfTwo(Number x, Number exponent) {
    const int limit = x.type() == Type::Double ? 2044 : 252;
    const Number whole = clamp(exponent, exponent.like(-limit), exponent.like(limit));
    const Number half = apply(Op::ShiftRight, whole, whole.like(1));
    return x * powerOfTwo(x.type(), half) * powerOfTwo(x.type(), whole - half);
}

Number exponentOf(Number x) {
    const bool isDouble = x.type() == Type::Double;
    const Number high = apply(Op::Abs, x).to(Type::Int, isDouble ? Op::HighWord : Op::Bitcast);
    const Number biased = apply(Op::ShiftRight, high, high.like(isDouble ? 20 : 23));
    return select(equal(x, x.like(0)), high.like(0), biased - high.like(isDouble ? 1022 : 126));
}

// GPU compilers multiply these out, so shaders count on them working for a negative base.
std::optional<Number> simplePower(Number x, Number y) {
    const auto exponent = y.builder->constantReal(y.value);
    if (exponent == 1) return x;
    if (exponent == 2) return x * x;
    if (exponent == 3) return x * x * x;
    if (exponent == 4) return (x * x) * (x * x);
    if (exponent == 0.5) return apply(Op::Sqrt, x);
    return std::nullopt;
}

std::optional<Number> componentwise(uint32_t function, const Numbers& operands) {
    const Number x = operands[0];
    const Number y = operands[operands.size() > 1 ? 1 : 0];
    const Number z = operands.back();
    switch (function) {
        case GLSLstd450Round:
        case GLSLstd450RoundEven: return apply(Op::RoundEven, x);
        case GLSLstd450Trunc: return apply(Op::Trunc, x);
        case GLSLstd450Floor: return apply(Op::Floor, x);
        case GLSLstd450Ceil: return apply(Op::Ceil, x);
        case GLSLstd450Fract: return x - apply(Op::Floor, x);
        case GLSLstd450FAbs:
        case GLSLstd450SAbs: return apply(Op::Abs, x);
        case GLSLstd450FSign:
        case GLSLstd450SSign: return sign(x);
        case GLSLstd450Radians: return x * x.like(std::numbers::pi / 180);
        case GLSLstd450Degrees: return x * x.like(180 / std::numbers::pi);
        case GLSLstd450Sqrt: return apply(Op::Sqrt, x);
        case GLSLstd450InverseSqrt: return x.like(1) / apply(Op::Sqrt, x);
        case GLSLstd450Pow: return simplePower(x, y);
        case GLSLstd450FMin: return isInvariant(y) ? apply(Op::Min, x, y) : apply(Op::Min, y, x);
        case GLSLstd450FMax: return isInvariant(y) ? apply(Op::Max, x, y) : apply(Op::Max, y, x);
        case GLSLstd450NMin: return extreme(Op::Min, x, y);
        case GLSLstd450NMax: return extreme(Op::Max, x, y);
        case GLSLstd450SMin: return apply(Op::Min, x, y);
        case GLSLstd450SMax: return apply(Op::Max, x, y);
        case GLSLstd450UMin: return apply(Op::UnsignedMin, x, y);
        case GLSLstd450UMax: return apply(Op::UnsignedMax, x, y);
        case GLSLstd450FClamp:
        case GLSLstd450SClamp: return clamp(x, y, z);
        case GLSLstd450NClamp: return extreme(Op::Min, extreme(Op::Max, x, y), z);
        case GLSLstd450UClamp: return apply(Op::UnsignedMin, apply(Op::UnsignedMax, x, y), z);
        case GLSLstd450FMix: return x * (x.like(1) - z) + y * z;
        case GLSLstd450Step: return select(y < x, x.like(0), x.like(1));
        case GLSLstd450SmoothStep: {
            const Number t = clamp((z - x) / (y - x), x.like(0), x.like(1));
            return t * t * (t.like(3) - t.like(2) * t);
        }
        case GLSLstd450Fma: return apply(Op::Fma, x, y, z);
        case GLSLstd450Ldexp: return scaleByPowerOfTwo(x, y);
        case GLSLstd450FindILsb: return highestBit(x & -x);
        case GLSLstd450FindUMsb: return highestBit(x);
        case GLSLstd450FindSMsb: return highestBit(x ^ apply(Op::ShiftRight, x, x.like(31)));
        default: return std::nullopt;
    }
}

Number determinant(const Numbers& matrix, size_t side);

Number cofactor(const Numbers& matrix, size_t side, size_t column, size_t row) {
    Numbers minor;
    for (size_t index = 0; index < matrix.size(); ++index) {
        if (index / side != column && index % side != row) minor.push_back(matrix[index]);
    }
    const Number value = determinant(minor, side - 1);
    return (column + row) % 2 == 0 ? value : -value;
}

Number determinant(const Numbers& matrix, size_t side) {
    if (side == 1) return matrix[0];
    Numbers cofactors;
    for (size_t row = 0; row < side; ++row) cofactors.push_back(cofactor(matrix, side, 0, row));
    return dot(cofactors, matrix);
}

Number length(const Numbers& vector) {
    return vector.size() == 1 ? apply(Op::Abs, vector[0]) : apply(Op::Sqrt, dot(vector, vector));
}

std::optional<Numbers> geometric(uint32_t function, const std::vector<Numbers>& operands) {
    const Numbers& a = operands[0];
    const Numbers& b = operands[operands.size() > 1 ? 1 : 0];
    const auto each = [&](const std::function<Number(size_t)>& component) {
        Numbers result;
        for (size_t index = 0; index < a.size(); ++index) result.push_back(component(index));
        return result;
    };
    const Number zero = a[0].like(0);
    const Number one = a[0].like(1);
    const size_t side = a.size() == 4 ? 2 : a.size() == 9 ? 3 : 4;
    switch (function) {
        case GLSLstd450Length: return Numbers{length(a)};
        case GLSLstd450Distance: return Numbers{length(each([&](size_t i) { return a[i] - b[i]; }))};
        case GLSLstd450Normalize: return each([&](size_t i) { return a[i] * (one / length(a)); });
        case GLSLstd450Cross:
            return each([&](size_t i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]; });
        case GLSLstd450FaceForward:
            return each([&](size_t i) { return select(dot(operands.at(2), b) < zero, a[i], -a[i]); });
        case GLSLstd450Reflect: return each([&](size_t i) { return a[i] - one.like(2) * dot(b, a) * b[i]; });
        case GLSLstd450Refract: {
            const Number eta = operands.at(2)[0].to(one.type());
            const Number cosine = dot(b, a);
            const Number k = one - eta * eta * (one - cosine * cosine);
            const Number along = eta * cosine + apply(Op::Sqrt, k);
            return each([&](size_t i) { return select(k < zero, zero, eta * a[i] - along * b[i]); });
        }
        case GLSLstd450Determinant: return Numbers{determinant(a, side)};
        case GLSLstd450MatrixInverse:
            return each([&](size_t i) { return cofactor(a, side, i % side, i / side) * (one / determinant(a, side)); });
        default: return std::nullopt;
    }
}

}  // namespace

Scalars Translator::extended(const Instruction& instruction) {
    const uint32_t function = instruction[1];
    const std::span<const uint32_t> setName = module().definition(instruction[0]).operands;
    if (!std::string_view(reinterpret_cast<const char*>(setName.data()), setName.size_bytes())
             .starts_with("GLSL.std.450")) {
        fail("the CPU engine has only the extended instructions of GLSL.std.450");
    }
    std::vector<Numbers> operands;
    for (const Id id : instruction.operands.subspan(2)) operands.push_back(toNumbers(builder_, scalars(id)));
    const Numbers& first = operands.at(0);

    Scalars result;
    switch (function) {
        case GLSLstd450PackDouble2x32: return {fromWords(builder_, Type::Double, first[0].value, first.at(1).value)};
        case GLSLstd450UnpackDouble2x32: return toWords(builder_, first[0].value);
        case GLSLstd450Modf:
        case GLSLstd450ModfStruct:
        case GLSLstd450Frexp:
        case GLSLstd450FrexpStruct: {
            const bool isModf = function == GLSLstd450Modf || function == GLSLstd450ModfStruct;
            Scalars second;
            for (const Number x : first) {
                const Number part = isModf ? apply(Op::Trunc, x) : exponentOf(x);
                second.push_back(part.value);
                result.push_back((isModf ? x - part : scaleByPowerOfTwo(x, -part)).value);
            }
            if (operands.size() > 1) {
                store(operand(instruction[3]).pointer, second);
            } else {
                result.insert(result.end(), second.begin(), second.end());
            }
            return result;
        }
        default: break;
    }
    if (vectorFunctions.contains(function)) return callLibrary(vectorFunctions.at(function), {toValues(first)});
    if (const auto numbers = geometric(function, operands)) return toValues(*numbers);

    for (size_t index = 0; index < module().type(instruction.type).scalarCount; ++index) {
        const Numbers components = componentOf(operands, index);
        if (const auto number = componentwise(function, components)) {
            result.push_back(number->value);
            continue;
        }
        if (!componentFunctions.contains(function) || components[0].type() != Type::Float) {
            fail("the CPU engine does not have GLSL.std.450 instruction {} for these operands", function);
        }
        std::vector<Scalars> arguments;
        for (const Number component : components) arguments.push_back({component.value});
        result.push_back(callLibrary(componentFunctions.at(function), arguments)[0]);
    }
    return result;
}

}  // namespace kiln::cpu::spirv
