#pragma once

#include "scene/document.h"

// Edits of the points of an outline or a curve. The other points keep their expressions and their smoothness.
namespace kiln::scene {

// Before the point with this index. An outline takes the first two numbers. It does nothing at the limit of points.
void insertPoint(Node& node, size_t index, const Vec4& point);
// It does nothing if too few would be left.
void removePoint(Node& node, size_t index);

}  // namespace kiln::scene
