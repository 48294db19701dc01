#pragma once

#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// What the rasteriser knows of a pixel.
struct Fragment {
    // [[position]].
    Expr position;
    // From 0 to 1, from the top left.
    Expr share;
    // What texture coordinates run up to: 1, or a texture's size for a shader that samples by pixels.
    Expr textureExtent;
};

// The [[stage_in]] structure at one pixel. It comes from a vertex function that returns all its members, in this file
// or beside it. Without one, it is what a quad over the whole picture would give.
Expr stageIn(PassBuilder& pass, const Slot& input, const Fragment& fragment);

}  // namespace kiln::metal
