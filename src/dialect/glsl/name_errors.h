// Errors about names, with what the user may have meant.
#pragma once

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

// The compiler would call each a syntax error.
void refuseUnknownTypes(const SyntaxTree& tree);

// Adds to the compiler's message about an unknown variable or a call that fits no function. `hostNames` are those that
// the host would have declared.
std::string withAdvice(const std::string& message, const SyntaxTree& tree, std::vector<std::string> hostNames);

// Checks of the compiled shader know no lines. One that quotes a variable is put where that is declared.
void placeAtDeclaration(Diagnostic& diagnostic, const SyntaxTree& tree);

}  // namespace kiln::glsl
