// What a host keeps for a shader from one frame to the next: its last picture, and Bonzomatic's compute images.
#pragma once

#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

// Adds the pass of a shader that has a `main`, and those that keep whatever it reads of earlier frames.
void addPassWithState(ProgramBuilder& builder, const Unit& unit, const SourceFile& source);

}  // namespace kiln::glsl
