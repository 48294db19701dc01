#pragma once

#include <span>
#include <stop_token>

#include "scene/mesh/mesh.h"

namespace kiln::scene {

// Removes vertices while every one that the mesh had stays within `tolerance` of it. Flat faces stay flat, and borders
// between colours stay where they are. With a `budget`, it then goes on beyond the tolerance until the meshes together
// have no more triangles than that, and fails if they cannot.
void simplify(std::span<Mesh> meshes, double tolerance, size_t budget = 0, const std::stop_token& stop = {});

}  // namespace kiln::scene
