#pragma once

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_int3.hpp>

#include "device/device.h"
#include "scene/flat_scene.h"

namespace kiln::scene {

struct Pruning {
    // Otherwise every step of every ray scans the whole scene.
    bool isOn = true;
    // Scales the number of cells along a side. Less is quicker to build and slower to trace.
    double detail = 1;
    // For cells and lists together. Once it is spent, cells keep their parents' lists.
    size_t maxBytes = size_t{288} << 20;
};

// As in kernels/extent.glsl.
struct Extent {
    glm::vec3 low{0};
    float reach = 0;
    glm::vec3 high{0};
    float tightness = 1;
};

Extent extentOf(const FlatScene& flat);

// The shape of the pruning grid: a dense root, and levels that each divide a cell near the surface into 4x4x4.
struct GridPlan {
    // Multiples of 4, unless the root is one cell that holds the whole scene.
    glm::ivec3 rootCells{1};
    float rootCellSize = 1;
    uint32_t lastLevel = 0;
    // Cells that can be divided, and steps that the pruned lists can hold.
    uint32_t maxJobs = 0;
    uint32_t maxSteps = 0;

    uint32_t rootCount() const { return rootCells.x * rootCells.y * rootCells.z; }
    bool isPruned() const { return rootCount() > 1; }
};

GridPlan planGrid(const FlatScene& flat, const Pruning& pruning, const DeviceInfo& device);

}  // namespace kiln::scene
