#pragma once

#include "scene/scene.h"

namespace kiln::scene {

// More glowing shapes than this still shine, but rays are aimed only at the brightest.
inline constexpr size_t maxSampledShapes = 64;

// As Light in kernels/lights.glsl.
struct PathLight {
    glm::vec4 place{0};
    glm::vec3 radiance{0};
    uint32_t source = 0;
};

// The scene's lights and glowing shapes, with its exposure.
std::vector<PathLight> pathLightsOf(const Scene& scene);

}  // namespace kiln::scene
