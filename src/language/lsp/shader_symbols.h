#pragma once

#include "dialect/load.h"
#include "language/lsp/document.h"
#include "program/source_symbol.h"

namespace kiln::language {

// What a shader, its headers and its host declare, as far as can be told of code that may be half typed.
std::vector<SourceSymbol> findSymbols(const Document& document, const LoadOptions& options, bool isMetal);

}  // namespace kiln::language
