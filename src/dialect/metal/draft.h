#pragma once

#include "dialect/metal/buffer_table.h"

namespace kiln::metal {

// A Program that is being built from a Metal file, pass by pass.
struct Draft {
    Library& library;
    Program program;
    BufferTable buffers;
    // Only what WebGL 2 can do: kernels become pixel passes, and buffers are read as textures.
    bool isForPage = false;

    bool isEpisode() const { return program.kind == "episode"; }
};

}  // namespace kiln::metal
