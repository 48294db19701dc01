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
    // Leaves room round the scene, and a quarter more memory, so that an edit redoes only the cells that it can affect.
    // The last bits of a picture then depend on the edits before it.
    bool isEditable = false;
};

// As in kernels/extent.glsl.
struct Extent {
    glm::vec3 low{0};
    float reach = 0;
    glm::vec3 high{0};
    float tightness = 1;
    float rounding = 0;
    std::array<float, 3> unused = {};
};

Extent extentOf(const FlatScene& flat);

// The shape of the pruning grid: a dense root, and levels that each divide a cell near the surface into 4x4x4.
struct GridPlan {
    // Multiples of 4, unless the root is one cell that holds the whole scene.
    glm::ivec3 rootCells{1};
    float rootCellSize = 1;
    glm::vec3 low{0};
    // Up to this far from the surface, its lists are exact.
    float reach = 0;
    uint32_t lastLevel = 0;
    // Cells that can be divided, and steps that the pruned lists can hold.
    uint32_t maxJobs = 0;
    uint32_t maxSteps = 0;
    // The same for edits.
    uint32_t spareJobs = 0;
    uint32_t spareSteps = 0;

    uint32_t rootCount() const { return rootCells.x * rootCells.y * rootCells.z; }
    bool isPruned() const { return rootCount() > 1; }
    // Whether it is wide enough for this scene, and not much too wide.
    bool suits(const FlatScene& flat) const;
};

GridPlan planGrid(const FlatScene& flat, const Pruning& pruning, const DeviceInfo& device);

}  // namespace kiln::scene
