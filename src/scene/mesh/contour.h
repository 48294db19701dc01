#pragma once

#include <stop_token>

#include "device/device.h"
#include "scene/mesh/mesh.h"
#include "scene/scene.h"

namespace kiln::scene {

inline constexpr int minResolution = 2;
inline constexpr int maxResolution = 4096;

double cellSize(const FlatScene& flat, int resolution);

// With `resolution` cells along the scene's longest side. Fails if there is no surface.
Mesh contour(Device& device, const Scene& scene, int resolution, const Pruning& pruning = {},
             std::stop_token stop = {});

}  // namespace kiln::scene
