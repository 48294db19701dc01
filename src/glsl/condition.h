#pragma once

#include "glsl/macros.h"

namespace kiln::glsl {

// Whether the integer expression after #if or #elif, which is `directive`, is not zero. A name that is no macro is
// zero.
bool evaluateCondition(const Token& directive, std::span<const Token> line, MacroTable& macros);

}  // namespace kiln::glsl
