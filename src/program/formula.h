#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "program/parameter.h"

namespace kiln {

// Arithmetic as a tree. With no name it is `number`. With a name and no operands it is a variable. Otherwise it is an
// operator such as "*", a function such as "floor", or a constructor of GLSL's such as "vec3".
struct Formula {
    std::string name;
    std::vector<Formula> operands;
    double number = 0;

    bool isVariable() const { return !name.empty() && operands.empty(); }
    bool operator==(const Formula&) const = default;
};

inline Formula numberFormula(double number) {
    return {.number = number};
}

// The value of a name, or nothing.
using Variables = std::function<std::optional<Numbers>(std::string_view)>;

// Nothing if a name is unknown, vectors differ in length, or the result is not finite.
std::optional<Numbers> evaluate(const Formula& formula, const Variables& variables = {});

std::string format(const Formula& formula);

}  // namespace kiln
