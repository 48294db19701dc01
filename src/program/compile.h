#pragma once

#include "program/program.h"

namespace kiln {

// The binding of a pass's loose uniforms. Its textures follow.
inline constexpr uint32_t passUniformSlot = 0;

// Compiles a "#version 450" fragment shader with loose uniforms and samplers, and lists them. It may read
// gl_FragCoord, whose origin is the bottom left, and writes one `out vec4`. The caller then says what feeds each
// uniform and texture. With `dropsUnused`, textures and buffers that `main` never reaches are left out.
Pass compilePass(std::string name, GlslText glsl, bool dropsUnused = false);

// Storage buffers have bindings of their own choice, from this one on.
inline constexpr uint32_t firstBufferSlot = 20;
inline constexpr uint32_t maxBuffersInPass = 32;

// As compilePass, for a compute shader with no workgroup size, which learns its place from the three variables that
// compute_kernel.glsl names. Every thread of a group must reach each barrier.
Pass compileComputePass(std::string name, GlslText glsl, const Grid& grid);

// The same kind of shader as compilePass takes, as it is: with any number of uniform blocks, and nothing listed.
Spirv compileFragment(const GlslText& glsl);

// Why a "#version 300 es" fragment shader is not valid. Empty if it is.
std::string webGlFault(const std::string& glsl);

// Compiles a compute shader in Vulkan's GLSL, with explicit bindings. A library is functions that nothing calls yet,
// which are otherwise left out.
Spirv compileKernel(const GlslText& glsl, bool hasLibrary = false);

}  // namespace kiln
