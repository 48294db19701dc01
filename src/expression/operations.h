#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// An operator or a function that works on each component by itself.
struct Operation {
    std::string_view name;
    size_t arity = 1;
    double (*apply)(double, double, double) = nullptr;
    // Formats, with {} for each operand. The shader's is both GLSL and Metal, but for the name of atan2.
    std::string_view shader;
    std::string_view script;
    // Of an operator: higher binds tighter. 0 for a function.
    int precedence = 0;
};

inline constexpr int choicePrecedence = 1;
inline constexpr int sumPrecedence = 6;
inline constexpr int unaryPrecedence = 8;

// Null if there is none. `a ? b : c` is "?" with three operands.
const Operation* findOperation(std::string_view name, size_t arity);
const std::vector<Operation>& allOperations();

}  // namespace kiln
