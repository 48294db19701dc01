#pragma once

#include "artwork/artwork.h"

namespace kiln {

struct TranslatedFile {
    std::filesystem::path path;
    std::string contents;
};

// The first is `output`. The tabs or passes of a shader that has several are files beside it.
using TranslatedFiles = std::vector<TranslatedFile>;

TranslatedFiles translateToShadertoy(const Program& program, const std::filesystem::path& output);
TranslatedFiles translateToSpirv(const Program& program, const std::filesystem::path& output);

// With rk_vertex and rk_fragment.
std::string translateToMetal(const Artwork& artwork, const Reporter& report);
// The same for an episode that needs only Uniforms and Params. It keeps its author's text, and gains rk_sound if it
// has a sound. `defines` are those that it was loaded with.
std::string standaloneEpisodeOf(const Program& program, const std::vector<std::string>& defines);

// Kiln would take a fragment function's `mouse` to rest in the middle.
inline constexpr const char* restingMouse = "// @param mouse 0,0 The pointer, in pixels from the bottom left\n";

// The values of an episode's Params as a list of floats, laid out as its standalone file has them.
std::string paramsAsFloats(const Program& program);

// "out.glsl" and "sound" make "out.sound.glsl".
std::filesystem::path companionPath(const std::filesystem::path& output, std::string_view part);

}  // namespace kiln
