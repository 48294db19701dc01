#pragma once

#include "render/program_textures.h"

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

// The pass's uniform block, textures and buffers.
std::vector<Binding> bindPass(const Pass& pass, const UniformContext& context);

// A place in the Program's own coordinates, in pixels from the bottom left.
std::array<double, 2> pixelsFromProgram(std::array<double, 2> place, Coordinates coordinates, const Moment& moment);
std::array<double, 2> programFromPixels(std::array<double, 2> place, Coordinates coordinates, const Moment& moment);

}  // namespace kiln
