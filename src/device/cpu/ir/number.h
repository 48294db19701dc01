#pragma once

#include "device/cpu/ir/builder.h"

namespace kiln::cpu {

// A Value with its Builder, so that formulas can be written as formulas.
struct Number {
    Builder* builder = nullptr;
    Value value = noValue;

    Type type() const { return builder->typeOf(value); }
    // A constant of the same type.
    Number like(double constant) const {
        if (isReal(type())) return {builder, builder->real(type(), constant)};
        const auto bits = static_cast<uint64_t>(static_cast<int64_t>(constant));
        return {builder, builder->constant(type(), isWide(type()) ? bits : bits & UINT32_MAX)};
    }
    Number to(Type target, Op op = Op::Convert) const { return {builder, builder->convert(op, target, value)}; }
};

template <typename... Others>
Number apply(Op op, Number first, Others... others) {
    return {first.builder, first.builder->apply(op, first.value, others.value...)};
}

inline Number operator+(Number a, Number b) {
    return apply(Op::Add, a, b);
}
inline Number operator-(Number a, Number b) {
    return apply(Op::Subtract, a, b);
}
inline Number operator*(Number a, Number b) {
    return apply(Op::Multiply, a, b);
}
inline Number operator/(Number a, Number b) {
    return apply(Op::Divide, a, b);
}
inline Number operator&(Number a, Number b) {
    return apply(Op::And, a, b);
}
inline Number operator|(Number a, Number b) {
    return apply(Op::Or, a, b);
}
inline Number operator^(Number a, Number b) {
    return apply(Op::Xor, a, b);
}
inline Number operator<(Number a, Number b) {
    return apply(Op::Less, a, b);
}
inline Number operator<=(Number a, Number b) {
    return apply(Op::LessEqual, a, b);
}
inline Number operator-(Number a) {
    return apply(Op::Negate, a);
}
inline Number operator!(Number a) {
    return apply(Op::Not, a);
}
inline Number equal(Number a, Number b) {
    return apply(Op::Equal, a, b);
}
inline Number select(Number condition, Number a, Number b) {
    return apply(Op::Select, condition, a, b);
}

using Numbers = std::vector<Number>;

inline Numbers toNumbers(Builder& builder, const std::vector<Value>& values) {
    Numbers numbers;
    for (const Value value : values) numbers.push_back({&builder, value});
    return numbers;
}

inline std::vector<Value> toValues(const Numbers& numbers) {
    std::vector<Value> values;
    for (const Number number : numbers) values.push_back(number.value);
    return values;
}

inline Number dot(const Numbers& a, const Numbers& b) {
    Number sum = a[0] * b[0];
    for (size_t index = 1; index < a.size(); ++index) sum = sum + a[index] * b[index];
    return sum;
}

// One component of each operand. An operand with a single component stands for all of them.
inline Numbers componentOf(const std::vector<Numbers>& operands, size_t index) {
    Numbers components;
    for (const Numbers& operand : operands) components.push_back(operand.at(operand.size() == 1 ? 0 : index));
    return components;
}

}  // namespace kiln::cpu
