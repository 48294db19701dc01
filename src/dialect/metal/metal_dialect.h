#pragma once

#include "core/source_file.h"
#include "dialect/load.h"

namespace kiln {

// loadProgram and loadEntries, for a Metal file.
Program loadMetalProgram(const SourceFile& source, const LoadOptions& options);
std::vector<Entry> loadMetalEntries(const SourceFile& source, const LoadOptions& options);

}  // namespace kiln
