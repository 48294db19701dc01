// What three.js does to a shader's text.
#pragma once

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

// What `#include <name>` gives. Nothing if three.js has no chunk of that name. Fails for one that needs lights.
std::optional<std::string> threeChunk(const std::string& name);

// Drops the definitions of chunks, whose files have no path, that the shader does not use or has for itself. Chunks
// differ between releases, so a shader may well define what Kiln's has.
Tokens withoutSpareDefinitions(Tokens preprocessed);

// Repeats the body of each loop between `#pragma unroll_loop_start` and `#pragma unroll_loop_end`, with its number in
// place of [i] and UNROLLED_LOOP_INDEX. That comes before the preprocessor, since #if may test the number.
Tokens withLoopsUnrolled(Tokens file);

}  // namespace kiln::glsl
