// Shapes that are made of many segments, balls or triangles, in the form that kernels/tables.glsl reads.
//
// The items lie in a complete binary tree of boxes. Row 0 holds the number of leaves and the row of a mesh's grid. Node
// n, from 1, has its corners in rows 2n and 2n + 1, and its children are 2n and 2n + 1. The fourth numbers of a leaf's
// corners are the first row of its items and the row past them.
#pragma once

#include <array>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>
#include <vector>

#include "scene/space.h"

namespace kiln::scene {

struct ShapeTable {
    std::vector<glm::vec4> rows;
    Box bounds;

    size_t leafCount() const { return static_cast<size_t>(rows[0].x); }
};

using Corners = std::array<glm::vec3, 3>;

// The point of a triangle that is nearest to the origin.
glm::vec3 nearestToOrigin(const Corners& corners);

// The polygons lie in X and Z. Edges on the axis of a revolved one are left out.
ShapeTable outlineTable(const std::vector<std::vector<Vec2>>& polygons, bool isRevolved = false);
ShapeTable curveTable(const std::vector<Vec4>& balls);
// The triangles must make closed surfaces, which may cross each other.
ShapeTable meshTable(const std::vector<Corners>& triangles);

// Appends a coarse grid of a mesh's signed distances to its tree.
void addDistanceGrid(ShapeTable& table);

}  // namespace kiln::scene
