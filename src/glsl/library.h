#pragma once

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

// The syntax tree of GLSL that Kiln wrote or printed.
SyntaxTree parseCompiled(const GlslText& glsl);
SyntaxTree parseCompiled(std::string_view code);

// The lines of a library that define any of these names, or what they use. A string for each definition.
std::vector<std::string> definitionsFrom(std::string_view library, Words names);

}  // namespace kiln::glsl
