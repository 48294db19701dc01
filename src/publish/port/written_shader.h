#pragma once

#include "glsl/preprocessor.h"
#include "program/program.h"

namespace kiln::port {

// The position of the pixel, the function of the host that calls the shader, and whether the shader has discarded.
inline constexpr const char* pixelName = "kiln_pixel";
inline constexpr const char* wrapperName = "kiln_wrapper";
inline constexpr const char* discardedName = "kiln_discarded";

// A pass as its author wrote it, between its host's declarations and its host's wrapper, with the transcript of all
// three. `reads` are the sources that were read while loading it. If none is the pass's, as when it was made from
// Metal, the GLSL that Kiln compiled stands in for it.
glsl::Preprocessed writtenShaderOf(const Pass& pass, const std::vector<glsl::Preprocessed>& reads);

}  // namespace kiln::port
