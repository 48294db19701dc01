// glslViewer compiles a file again for each of its buffers, with a macro such as BUFFER_0 defined.
#pragma once

#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

// Adds every pass and returns true, if the file has any such buffers.
bool addViewerPasses(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file);

}  // namespace kiln::glsl
