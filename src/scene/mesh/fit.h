#pragma once

#include "scene/mesh/mesh.h"
#include "scene/mesh/mesh_field.h"

namespace kiln::scene {

// Divides the triangles that are farther than `tolerance` from the surface, and puts the new vertices on it, or on its
// sharp edges and corners. So a mesh can be much more accurate than its lattice. A triangle is checked at the points
// that divide its sides into `divisions`.
void fitToSurface(Mesh& mesh, MeshField& source, double tolerance, int divisions);

struct Deviation {
    double distance = 0;
    Vec3 place{0};
};

// The farthest from the surface of many points on each triangle.
Deviation deviationOf(const Mesh& mesh, MeshField& source);

}  // namespace kiln::scene
