#pragma once

#include "program/pixel_kernel.h"
#include "publish/translate/cross.h"

namespace kiln {

// A pass for WebGL 2, with Kiln's arithmetic unless `math` is Fast. Its uniforms are one block, laid out as the pass
// lists them. Fails if it needs what WebGL 2 has not.
std::string webGlShader(const Pass& pass, Math math);

// The same as plainly as can be, for people to read and edit.
std::string plainWebGlShader(const Pass& pass);

// Definitions of those functions in `code` that came after GLSL ES 3.00.
std::string laterFunctionsFor(std::string_view code);

}  // namespace kiln
