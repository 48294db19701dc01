#pragma once

#include "glsl/token.h"

namespace kiln::glsl {

// Mends what GLSL forbids and live coders' desktop drivers take: `1f`, a swizzle such as `.ry`, `.length` with no
// brackets, `const` on a function, and a choice between samplers with `?:`.
Tokens withDriverSlipsMended(Tokens preprocessed);

}  // namespace kiln::glsl
