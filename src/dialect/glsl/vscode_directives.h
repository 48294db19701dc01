// The directives of the Shader Toy extension for Visual Studio Code.
#pragma once

#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

// In the words of @channel.
struct ChannelRequest {
    int index = 0;
    std::string source;
    std::vector<std::string> options;
    // The file that the source is relative to.
    std::filesystem::path from;
    Location location;
};

// Makes a parameter of each #iUniform, and returns what the #iChannelN lines ask for.
std::vector<ChannelRequest> obeyVsCodeDirectives(ProgramBuilder& builder, const Unit& unit);

}  // namespace kiln::glsl
