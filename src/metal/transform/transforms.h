// Passes over a whole module, between lowering and printing.
#pragma once

#include "metal/ir.h"

namespace kiln::metal {

// Replaces each place in memory with loads and stores of whole words, which is all that GLSL's buffers have.
void expandMemoryAccess(Module& module);

// Rounds each result of type `half` to the nearest number of 16 bits, which may be infinite.
void roundHalves(Module& module);

// Makes every thread of a workgroup reach every barrier, whatever path it takes. `parked` is a global uint. A thread
// in which it starts as anything but 0 does nothing else.
void makeBarriersUniform(Module& module, Variable& parked);

}  // namespace kiln::metal
