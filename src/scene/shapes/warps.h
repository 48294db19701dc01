// Tapers, twists and bends. Each holds a node's bottom still, and acts more and more towards its top.
//
// kernels/modifiers.glsl undoes a warp at a point, measures the plain shape there, and divides by the most that the
// undoing can stretch a length. That bound holds only near the shape, so the field is cut off at a box round it.
#pragma once

#include <glm/ext/vector_float4.hpp>

#include "scene/document.h"

namespace kiln::scene {

// Around any one shape, counting those of its groups.
inline constexpr size_t maxWarps = 8;

struct Warp {
    // As Warp in kernels/modifiers.glsl.
    std::array<glm::vec4, 4> rows = {};
    // Of the warped shapes, and of where they are cut off.
    Box bounds;
    Box cutOff;
    // The factors by which it can shorten and lengthen a distance.
    double least = 1;
    double greatest = 1;
};

bool isWarped(const Node& node);
// In the order in which they act: taper, twist, bend.
std::vector<Warp> warpsOf(const Node& node);

// Of a node's solids in its own space, before its own warps and after them.
Box unwarpedBounds(const Node& node);
Box warpedBounds(const Node& node);

}  // namespace kiln::scene
