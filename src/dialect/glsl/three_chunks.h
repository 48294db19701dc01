#pragma once

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

// What `#include <name>` gives in three.js. Nothing if it has no chunk of that name.
std::optional<std::string> threeChunk(const std::string& name);

}  // namespace kiln::glsl
