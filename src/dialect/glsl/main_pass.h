// One pass of a shader that has a `main`, over a rectangle that fills the frame.
#pragma once

#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

// Fails if there is no `main`, or it is a vertex shader's.
Unit readMain(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file,
              const std::vector<std::string>& defines = {});

// Sets the varyings, calls `main`, and takes its output of this number. `ending` is code that may change kiln_output.
Wrapper wrapMain(ProgramBuilder& builder, const Unit& unit, size_t output = 0, std::string_view ending = {});

// A sampler that has the name of a resource reads that, and any other an input.
void wireSamplers(ProgramBuilder& builder, Pass& pass);

}  // namespace kiln::glsl
