#pragma once

#include "core/source_file.h"
#include "program/program.h"

namespace kiln {

// Applies @feedback and @rate, which any dialect may have.
void applyHistoryDirectives(const SourceFile& source, Program& program);

}  // namespace kiln
