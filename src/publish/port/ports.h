// A one-pass shader as Metal that a person could have written.
#pragma once

#include "artwork/artwork.h"
#include "glsl/preprocessor.h"

namespace kiln::port {

struct LoadedShader {
    // Pixel passes alone, with music as keys.
    Program program;
    std::vector<glsl::Preprocessed> reads;
};

LoadedShader loadForPort(const Artwork& artwork, const Reporter& report);

// A [[stitchable]] function: a layer effect if the shader reads a picture, unless `isFill`, and otherwise a fill.
// Fails at what SwiftUI cannot do.
std::string stitchableOf(const LoadedShader& shader, const std::string& name, bool isFill, const Reporter& report);
// The same for an episode that needs only Uniforms and Params. It keeps its author's Metal.
std::string stitchableOfEpisode(const Program& program, const std::vector<std::string>& defines,
                                const std::string& name);

// With rk_vertex and rk_fragment.
std::string fragmentFunctionOf(const LoadedShader& shader);

}  // namespace kiln::port
