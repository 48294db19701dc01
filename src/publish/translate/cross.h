// SPIR-V back to source, by SPIRV-Cross.
#pragma once

#include "program/program.h"

namespace kiln {

// What a pass's uniforms become: a std140 block, or one structure named `host_uniforms`.
enum class UniformForm { Block, Structure };

// GLSL ES 3.00. The texture in slot N is named host_textureN.
std::string crossToWebGl(const Spirv& fragment, UniformForm form);

// The entry point is rk_fragment. A uniform block's buffer is its binding, and each texture has the number, the
// name and the sampler of its place in `textures`, whose slots are their bindings.
std::string crossToMetal(const Spirv& fragment, const std::vector<TextureUse>& textures);

}  // namespace kiln
