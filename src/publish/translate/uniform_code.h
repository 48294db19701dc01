#pragma once

#include <map>

#include "program/program.h"

namespace kiln {

using Renamings = std::map<std::string, std::string>;

// Null if no parameter feeds it.
const Parameter* parameterFeeding(const Program& program, const Uniform& uniform);

const char* samplerTypeOf(TextureShape shape);

// A GLSL expression of this type for what feeds the uniform, in terms of Shadertoy's uniforms. In a sound, iTime is
// taken to be the sample's time. `textures` gives the name that each of the pass's textures has there.
std::string valueOnShadertoy(const Program& program, const Pass& pass, const Uniform& uniform, const ValueType& type,
                             const Renamings& textures);

}  // namespace kiln
