#pragma once

#include "core/source_file.h"
#include "dialect/load.h"
#include "program/source_symbol.h"

namespace kiln {

// loadProgram and loadEntries, for a Metal file.
Program loadMetalProgram(const SourceFile& source, const LoadOptions& options);
std::vector<Entry> loadMetalEntries(const SourceFile& source, const LoadOptions& options);

struct Stitchable {
    Program program;
    // After the position and the layer or colour: each argument's name, and its type as Metal spells it. An array and
    // its count are one argument, of the type "float*", "half4*" or "data".
    std::vector<std::pair<std::string, std::string>> arguments;
};

bool hasStitchables(const SourceFile& source, const LoadOptions& options);
// SwiftUI's functions, or the one that the options name. Fails if Swift cannot pass an argument.
std::vector<Stitchable> loadStitchables(const SourceFile& source, const LoadOptions& options);

// For an editor. Errors in the code and in the directives are passed over.
std::vector<SourceSymbol> metalSymbolsOf(const SourceFile& source, const LoadOptions& options);

}  // namespace kiln
