#pragma once

#include "dialect/metal/draft.h"

namespace kiln::metal {

// In a file that was written for Kiln, a guessed value or a stand-in picture is more likely a slip than what was meant.
// This is for after the @param lines have been applied.
void warnOfGuesses(Draft& draft, const Location& firstPass);

}  // namespace kiln::metal
