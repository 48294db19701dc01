#pragma once

#include "scene/scene.h"

namespace kiln::scene {

// Samples each function from code throughout its bounds, on the CPU engine, and warns of those that give NaN.
void warnOfNan(const Scene& scene, const Reporter& report);

}  // namespace kiln::scene
