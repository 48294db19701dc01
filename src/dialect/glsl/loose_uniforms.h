#pragma once

#include "dialect/glsl/host.h"
#include "dialect/glsl/unit.h"

namespace kiln::glsl {

struct ExplainedParameter {
    Parameter parameter;
    // Where its default comes from.
    std::string why;
};

// A parameter for a uniform. Its default is its initializer, a comment such as "// = 0.5", the host's value, a source
// if it has a name such as uTime, or else zero, as in WebGL. A matrix starts as the identity.
ExplainedParameter parameterFor(const std::string& name, ValueType type, const Declaration* declaration,
                                const HostUniform* hosted = nullptr);

// For a name such as u_tex0Resolution, where the pass has the texture u_tex0.
std::optional<Source> textureSizeSource(const std::string& name, const Pass& pass);

}  // namespace kiln::glsl
