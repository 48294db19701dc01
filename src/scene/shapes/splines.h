#pragma once

#include "scene/document.h"

// Smooth curves through points, as short straight pieces.
namespace kiln::scene {

// The polygon of an extruded or revolved shape, which curves through its smooth points.
std::vector<Vec2> curvedOutline(const Node& node);

// Cuts off each convex corner, `width` back along its edges. Corners on the axis of a revolved outline stay.
std::vector<Vec2> chamfered(const std::vector<Vec2>& polygon, double width, bool isRevolved);

// The centres and radii of balls along a curve. Its tube is the hull of each with the next.
std::vector<Vec4> ballsAlong(const Node& node);

}  // namespace kiln::scene
