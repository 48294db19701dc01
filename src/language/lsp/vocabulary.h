// The words that need no declaration: those of the languages, and Kiln's directives and sources.
#pragma once

#include "program/source_symbol.h"

namespace kiln::language {

const std::vector<SourceSymbol>& builtInsOf(bool isMetal);

// Their names begin with "@".
const std::vector<SourceSymbol>& directiveSymbols();
// With the functions that only expressions have.
const std::vector<SourceSymbol>& expressionSymbols();

// Of a declaration such as "T mix(T x, T y, T a)" or "uint Layer::width".
SourceSymbol symbolFromDeclaration(std::string_view declaration);

}  // namespace kiln::language
