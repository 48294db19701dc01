// A pass's GLSL, moved to a host that has only Shadertoy's uniforms.
#pragma once

#include "publish/translate/uniform_code.h"

namespace kiln {

struct RehostOptions {
    // The new name of each texture. Their declarations are left to the host.
    Renamings textures;
    // Of other identifiers.
    Renamings renamings;
    // For parameters that the host supplies: the code for each, by the parameter's name.
    Renamings supplied;
    // Starts from SPIRV-Cross's text, which is further from the author's but is always GLSL ES.
    bool isCrossed = false;
    // For a pass that was written for Shadertoy: the function to keep as the entry, without Kiln's wrapper.
    std::string nativeEntry;
};

// The host sets host_FragCoord, runs `setup`, calls host_pixel() and reads `output`.
struct Rehosted {
    // Uniforms are plain variables here. It has the author's comments.
    std::string definitions;
    std::string setup;
    std::string output;
};

Rehosted rehost(const Program& program, const Pass& pass, const RehostOptions& options);

}  // namespace kiln
