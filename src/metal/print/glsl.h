#pragma once

#include <map>

#include "metal/ir.h"
#include "program/glsl_text.h"

namespace kiln::metal {

// The width of `float` and `half`.
enum class Precision { Single, Double };

struct PrintedGlsl {
    GlslText text;
    std::map<const Variable*, std::string> uniformNames;
};

// A fragment shader whose colour is `entry(gl_FragCoord.xy)`, where `entry` takes a float2 and returns a float4. Of a
// module that has threads, a compute shader that calls `entry()`.
PrintedGlsl printGlsl(const Module& module, const Function& entry, Precision precision);

}  // namespace kiln::metal
