#pragma once

#include "studio/live/adjustments.h"

namespace kiln {

// Writes the adjustments to the @param, @animate, @midi and @taps lines of the stages' files, and changes no other
// byte. A new line goes under its parameter's @param line, or else at the end. Returns the names of the files that were
// written.
std::vector<std::string> writeDefaults(const Adjustments& adjustments, const std::vector<Stage>& stages);

}  // namespace kiln
