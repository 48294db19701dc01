#pragma once

#include "program/formula.h"

namespace kiln::glsl {

// Reads the expression that `text` begins with: numbers, + - * /, constructors and calls. A name may begin with $.
// Nothing if there is no such expression.
std::optional<Formula> parseFormula(std::string_view text);

std::optional<Numbers> evaluate(std::string_view text, const Variables& variables = {});

}  // namespace kiln::glsl
