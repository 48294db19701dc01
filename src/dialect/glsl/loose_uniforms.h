#pragma once

#include "dialect/glsl/unit.h"
#include "program/program.h"

namespace kiln::glsl {

// A parameter for a uniform that the shader declares. Its default is its initializer, a comment such as "// = 0.5", a
// signal if it has a name such as uTime, or else zero, as in WebGL. A matrix starts as the identity.
Parameter parameterFor(const std::string& name, ValueType type, const Declaration* declaration);

// For a name such as u_tex0Resolution, where the pass has the texture u_tex0.
std::optional<Source> textureSizeSource(const std::string& name, const Pass& pass);

// What follows `//` on the line of a declaration.
std::string_view trailingComment(const Declaration& declaration);

}  // namespace kiln::glsl
