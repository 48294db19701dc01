#pragma once

#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

// Adds glslViewer's convolution pyramid: `base` is halved again and again, and the levels are then merged from the
// smallest up into `result`. Each step is the shader `algorithm`, with PYRAMID_ALGORITHM defined.
void addPyramid(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& algorithm, const std::string& base,
                const std::string& result);

}  // namespace kiln::glsl
