// Errors about names, with what the user may have meant.
#pragma once

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

// The compiler would call each a syntax error.
void refuseUnknownTypes(const SyntaxTree& tree);

// Adds to the compiler's message about an unknown variable or a call that fits no function. `hostNames` are those that
// the host would have declared.
std::string withAdvice(const std::string& message, const SyntaxTree& tree, std::vector<std::string> hostNames);

}  // namespace kiln::glsl
