#pragma once

#include "core/source_file.h"
#include "dialect/load.h"

namespace kiln {

// Applies each "@input NAME [PATH] [OPTION...]" of the main file. A path is found as an included file is. Code written
// for other hosts has comments of the same look, so a line that does not fit is ignored, with at most a warning.
void applyInputDirectives(const SourceFile& source, const LoadOptions& options, Program& program);

}  // namespace kiln
