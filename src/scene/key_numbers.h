#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "scene/document.h"

// The value of a key as a flat list of numbers, which is how expressions see it.
namespace kiln::scene {

template <typename Value, typename... Types>
concept OneOf = (std::is_same_v<Value, Types> || ...);

template <typename Value>
concept Numeric =
    OneOf<Value, double, int, bool, Vec3, std::array<int, 3>, Box, std::vector<Vec2>, std::vector<Vec4>, Color,
          Background, std::optional<double>, std::optional<Vec3>, std::optional<Color>, std::optional<Background>>;

template <typename Value>
concept Colored = OneOf<Value, Color, Background, std::optional<Color>, std::optional<Background>>;

// Calls `visit` with each number, which it may change. A colour's are from 0 to 1.
template <typename Value>
void forEachNumber(Value& value, const auto& visit) {
    if constexpr (std::is_same_v<Value, double>) {
        visit(value);
    } else if constexpr (std::is_integral_v<Value>) {
        constexpr double unit = std::is_same_v<Value, uint8_t> ? 255 : 1;
        double number = value / unit;
        visit(number);
        value = static_cast<Value>(std::is_same_v<Value, bool> ? number : std::round(number * unit));
    } else if constexpr (OneOf<Value, Vec2, Vec3, Vec4>) {
        for (int axis = 0; axis < Value::length(); ++axis) visit(value[axis]);
    } else if constexpr (std::is_same_v<Value, Box>) {
        forEachNumber(value.low, visit);
        forEachNumber(value.high, visit);
    } else if constexpr (std::is_same_v<Value, Color>) {
        forEachNumber(value.channels, visit);
    } else if constexpr (std::is_same_v<Value, Background>) {
        forEachNumber(value.color, visit);
    } else if constexpr (requires { value.has_value(); }) {
        if (value) forEachNumber(*value, visit);
    } else {
        for (auto& item : value) forEachNumber(item, visit);
    }
}

// None, if it is left empty.
template <Numeric Value>
std::vector<double> numbersOf(Value value) {
    std::vector<double> numbers;
    forEachNumber(value, [&](double& number) { numbers.push_back(number); });
    return numbers;
}

// They must be within the key's limits.
template <Numeric Value>
void setNumbers(Value& value, std::span<const double> numbers) {
    auto next = numbers.begin();
    forEachNumber(value, [&](double& number) { number = *next++; });
}

// The one that gives this number of the key. Null if there is none.
inline const Formula* findFormula(const Formulas& formulas, std::string_view key, int number) {
    const auto found = std::ranges::find_if(formulas, [&](const Formula& formula) {
        return formula.key == key && number >= formula.first && number < formula.first + formula.count;
    });
    return found == formulas.end() ? nullptr : &*found;
}

inline bool hasFormula(const Formulas& formulas, std::string_view key) {
    return std::ranges::count(formulas, key, &Formula::key) > 0;
}

}  // namespace kiln::scene
