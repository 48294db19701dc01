#pragma once

#include "glsl/token.h"

namespace kiln::glsl {

// Comments and directives are kept. Any text has tokens, so these fail only past maxTokens.
Tokens lex(const std::shared_ptr<const SourceFile>& file);
// Each token has the place that the source map gives it.
Tokens lex(const GlslText& glsl);
// Code that Kiln wrote, all of which stands where `anchor` does.
Tokens lexAt(std::string_view text, const Token& anchor);

// With one space wherever there were any.
std::string spell(std::span<const Token> tokens);

}  // namespace kiln::glsl
