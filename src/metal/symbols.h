#pragma once

#include "metal/library.h"
#include "program/source_symbol.h"

namespace kiln::metal {

// All that the file, its headers and its host's lines declare, as far as Clang can tell despite any errors.
std::vector<SourceSymbol> symbolsOf(const SourceFile& source, const ParseOptions& options);

}  // namespace kiln::metal
