#pragma once

#include <map>

#include "program/program.h"
#include "publish/parameter_code.h"

namespace kiln {

using Renamings = std::map<std::string, std::string>;

// Null if no parameter feeds it.
const Parameter* parameterFeeding(const Program& program, const Uniform& uniform);

// One component of a source, in terms of Shadertoy's uniforms.
std::string sourceCode(const Program& program, const Pass& pass, const Source& source, int lane,
                       const Renamings& textures = {});

const char* samplerTypeOf(TextureShape shape);

// Prints what feeds a pass's uniforms as GLSL, in terms of Shadertoy's uniforms. In a sound, iTime is taken to be the
// sample's time.
class UniformCode {
public:
    // `textures` gives the name that each of the pass's textures has there, and `supplied` the code for the sliders
    // that the host has.
    UniformCode(const Program& program, const Pass& pass, const Renamings& textures, const Renamings& supplied);

    std::string valueOf(const Uniform& uniform, const ValueType& type);
    // The functions that those values call.
    std::string definitions() const { return code_.definitions(); }

private:
    const Program& program_;
    const Renamings& supplied_;
    ParameterCode code_;
};

}  // namespace kiln
