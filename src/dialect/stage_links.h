// What @then and --then name: the next shader of a chain.
#pragma once

#include "core/source_file.h"
#include "dialect/load.h"

namespace kiln {

// Reads FILE[:ENTRY].
StageLink parseStageLink(std::string_view text);
std::string format(const StageLink& link);

// Warnings of the @then lines that are neither links nor likely to be prose.
std::vector<Diagnostic> nearLinksIn(const SourceFile& source);

// The @then lines of a file, with their files found.
std::vector<StageLink> readStageLinks(const SourceFile& source, const LoadOptions& options, bool allowsProse);

}  // namespace kiln
