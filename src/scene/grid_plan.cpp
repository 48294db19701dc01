#include "scene/grid_plan.h"

#include <algorithm>
#include <cmath>

namespace kiln::scene {

Extent extentOf(const FlatScene& flat) {
    // With no surface, no ray passes through it.
    const Box box = flat.bounds.isEmpty() ? Box{Vec3(0), Vec3(0)} : flat.bounds.grown(Vec3(1.1 * flat.reach));
    return {box.low, static_cast<float>(flat.reach), box.high, static_cast<float>(flat.tightness)};
}

GridPlan planGrid(const FlatScene& flat, const Pruning& pruning, const DeviceInfo& device) {
    const Extent extent = extentOf(flat);
    const Vec3 size = extent.high - extent.low;
    if (!pruning.isOn || flat.bounds.isEmpty()) return {.rootCellSize = static_cast<float>(largest(size) + 1)};

    // The finest cells are small beside a usual shape, so that most are near only one or two.
    constexpr double cellsAcrossShape = 8;
    const double longest = largest(size);
    double cell = std::clamp(flat.typicalSize / cellsAcrossShape, longest / 2048, longest / 48) / pruning.detail;
    const auto cellsOfSize = [&] { return 4.0 * glm::max(glm::ceil(size / (4 * cell)), 1.0); };
    const auto count = [&] { return cellsOfSize().x * cellsOfSize().y * cellsOfSize().z; };

    // Each root cell folds the whole scene, which a GPU does for tens of thousands of them at once.
    const double maxRootCells = device.isGpu ? 70'000 : 5'000;
    GridPlan plan;
    double jobs = 0;
    for (; count() > maxRootCells; ++plan.lastLevel) {
        cell *= 4;
        jobs += count();
    }
    plan.rootCells = cellsOfSize();
    plan.rootCellSize = static_cast<float>(cell);

    constexpr double bytesPerJob = 64 * 8 + 32;
    constexpr double stepsPerCell = 4;
    const auto half = static_cast<double>(std::min(pruning.maxBytes / 2, device.maxBufferBytes / 2));
    plan.maxJobs = static_cast<uint32_t>(std::min(jobs, half / bytesPerJob));
    const double steps =
        (64.0 * plan.maxJobs + count()) * stepsPerCell + 256.0 * static_cast<double>(flat.steps.size());
    plan.maxSteps = static_cast<uint32_t>(std::min(steps, half / sizeof(uint32_t)));
    return plan;
}

}  // namespace kiln::scene
