#pragma once

#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

inline constexpr int maxChannels = 10;

// What an iChannel is wired to. The name and slot of `use` are left empty.
struct Channel {
    TextureUse use;
    Input input;
};

// One pass of a Shadertoy shader.
struct Tab {
    enum class Kind { Buffer, Cube, Image, Sound };

    Kind kind = Kind::Image;
    // Also the name of the Target that it draws to.
    std::string name;
    // Common, if there is one, then its own code.
    SourceFiles files;
    std::array<std::optional<Channel>, maxChannels> channels;
};

// A picture as the host reads it, with no file yet.
Channel pictureChannel(const Host& host, const std::string& name);

// Compiles the tab, and adds it to the Program as a pass or as the sound.
void addTab(ProgramBuilder& builder, const Tab& tab);

}  // namespace kiln::glsl
