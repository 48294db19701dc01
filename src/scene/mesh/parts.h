#pragma once

#include <span>

#include "scene/mesh/mesh.h"
#include "scene/scene.h"

namespace kiln::scene {

struct Part {
    // Empty if the scene has no parts.
    std::string name;
    Scene scene;
};

// Each part is the scene without the other parts' solids, so voids and paint outside it still act on it. Solids that
// are in no part make one more, which is named "rest". `wanted` picks some by name, unless it is empty.
std::vector<Part> partsOf(const Scene& scene, const std::vector<std::string>& wanted, const Reporter& report);

std::vector<std::string> namesOf(const std::vector<Part>& parts);

// Rests the meshes on the plane Y = 0, side by side and `gap` apart. One is turned over if its top would touch the bed
// with more area than its bottom.
void standOnBed(std::span<Mesh> meshes, double gap);

}  // namespace kiln::scene
