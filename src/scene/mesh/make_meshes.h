#pragma once

#include "scene/mesh/contour.h"
#include "scene/mesh/parts.h"

namespace kiln::scene {

// Lengths are in the scene's unit.
struct MeshQuality {
    int resolution = 256;
    // How far simplifying may move the surface. 0 keeps every triangle.
    double simplification = 0;
    // How far the mesh may be from the surface. It takes the place of both of those.
    std::optional<double> tolerance;
    // The most that there may be. 0 sets no limit.
    size_t triangles = 0;
    // Without them, more triangles can go.
    bool keepsColors = true;
    bool keepsMaterials = true;
    // The Lipschitz bound of the scene's code is only assumed, and is raised if the function proves steeper.
    bool checksSteepness = false;
    Pruning pruning;
};

// One for each of these parts of the scene. Warns of what may spoil them.
std::vector<Mesh> makeMeshes(Device& device, const Scene& scene, std::vector<Part> parts, const MeshQuality& quality,
                             const Reporter& report, const std::stop_token& stop = {});

}  // namespace kiln::scene
