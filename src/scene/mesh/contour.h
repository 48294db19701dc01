#pragma once

#include "scene/mesh/mesh.h"
#include "scene/mesh/mesh_field.h"

namespace kiln::scene {

inline constexpr int minResolution = 2;
inline constexpr int maxResolution = 4096;

double cellSize(const FlatScene& flat, int resolution);

// Fails if there is no surface.
Mesh contour(MeshField& source);
// The same, with `resolution` cells along the scene's longest side.
Mesh contour(Device& device, const Scene& scene, int resolution, const Pruning& pruning = {},
             std::stop_token stop = {});

}  // namespace kiln::scene
