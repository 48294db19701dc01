#pragma once

#include "debug/examine.h"

namespace kiln::language {

// Makes the trace that `kiln debug` would make with these arguments.
using Launcher = std::function<debug::TracedRun(const std::vector<std::string>& arguments, const Reporter& report)>;

// Speaks the Debug Adapter Protocol on the standard input and output.
void serveDebugger(const Launcher& launcher);

}  // namespace kiln::language
