#pragma once

#include "scene/scene.h"

namespace kiln::scene {

// With every copy. Each is a line of map(), which a browser must compile.
inline constexpr size_t maxShadertoyShapes = 256;

// One self-contained Shadertoy shader with a generated map(). It starts from the scene's camera, and dragging orbits.
// Fails past the limit.
std::string shadertoyOf(const Scene& scene, double turntableSeconds = 0);

}  // namespace kiln::scene
