#pragma once

#include "dialect/load.h"

namespace kiln::language {

// Speaks the Language Server Protocol on the standard input and output. Returns the exit status.
int serveLanguage(const LoadOptions& options);

}  // namespace kiln::language
