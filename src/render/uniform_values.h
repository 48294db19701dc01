#pragma once

#include "render/program_textures.h"
#include "render/source_values.h"

namespace kiln {

// What a pass's uniforms are worked out from.
struct UniformContext {
    const Program& program;
    const Moment& moment;
    const ProgramTextures& textures;
    const ResourceStore& resources;
    // The pixels of a pixel pass, or the threads of a compute pass.
    Extent extent;
    int face = 0;
    double soundStart = 0;
    int64_t firstSample = 0;
};

// The context must outlive the result.
ParameterValues valuesInPass(const Pass& pass, const UniformContext& context);
// In its uniform block, in bytes.
size_t offsetOfComponent(const Uniform& uniform, int component);
// Writes the numbers to the uniform's place in a uniform block.
void storeUniform(const Uniform& uniform, const Numbers& numbers, std::span<std::byte> block);

// The pass's textures and buffers, and last its uniform block.
std::vector<Binding> bindPass(const Pass& pass, const UniformContext& context);

}  // namespace kiln
