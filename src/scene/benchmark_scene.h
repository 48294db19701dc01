#pragma once

#include "scene/document.h"

namespace kiln::scene {

// Spheres, boxes and tori in turn, turned at random and scattered through a cube of side 3. Each is 1.8/∛N across with
// a blend of 0.4/∛N, and every tenth subtracts. A seed gives the same scene everywhere.
Document benchmarkScene(int shapes, uint32_t seed);

}  // namespace kiln::scene
