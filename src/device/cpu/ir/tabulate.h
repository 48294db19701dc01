#pragma once

#include "device/cpu/ir/builder.h"

namespace kiln::cpu {

// In a loop with a known limit on its turns, whatever depends only on uniforms and the turn is the same for every
// pixel: the places of a hundred particles, say. This works it out once for the dispatch, and has the loop look it up.
void tabulateLoops(Builder& builder);

}  // namespace kiln::cpu
