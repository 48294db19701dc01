#pragma once

#include "dialect/load.h"
#include "dialect/metal/buffer_table.h"

namespace kiln::metal {

// A Program that is being built from a Metal file, pass by pass.
struct Draft {
    Library& library;
    Program program;
    BufferTable buffers;
    // Only what WebGL 2 can do: kernels become pixel passes, and buffers are read as textures.
    bool isForPage = false;
    bool isHalfExact = false;
    // The parameters whose values come from no more than their names.
    std::set<std::string> guessed;

    bool isEpisode() const { return program.kind == "episode"; }
};

}  // namespace kiln::metal
