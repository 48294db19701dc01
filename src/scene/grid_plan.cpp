#include "scene/grid_plan.h"

#include <algorithm>
#include <cmath>

namespace kiln::scene {

Extent extentOf(const FlatScene& flat) {
    // With no surface, no ray passes through it.
    const Box box = flat.bounds.isEmpty() ? Box{Vec3(0), Vec3(0)} : flat.bounds.grown(Vec3(1.1 * flat.reach));
    constexpr double lostBits = 4 * std::numeric_limits<float>::epsilon();
    return {box.low, static_cast<float>(flat.reach), box.high, static_cast<float>(flat.tightness),
            static_cast<float>(lostBits * largest(glm::max(-box.low, box.high)))};
}

bool GridPlan::suits(const FlatScene& flat) const {
    const Extent extent = extentOf(flat);
    const Vec3 high = low + glm::vec3(rootCells) * rootCellSize;
    return !flat.bounds.isEmpty() && extent.reach <= reach && extent.reach > reach / 2 &&
           smallest(glm::min(Vec3(extent.low - low), high - Vec3(extent.high))) >= 0;
}

GridPlan planGrid(const FlatScene& flat, const Pruning& pruning, const DeviceInfo& device) {
    const Extent extent = extentOf(flat);
    Vec3 size = extent.high - extent.low;
    GridPlan plan{.rootCellSize = static_cast<float>(largest(size) + 1), .low = extent.low, .reach = extent.reach};
    if (!pruning.isOn || flat.bounds.isEmpty()) return plan;
    if (pruning.isEditable) {
        const double room = std::min(flat.typicalSize, largest(size) / 16);
        plan.low -= static_cast<float>(room);
        plan.reach *= 1.05F;
        size += 2 * room;
    }

    // The finest cells are small beside a usual shape, so that most are near only one or two.
    constexpr double cellsAcrossShape = 8;
    const double longest = largest(size);
    double cell = std::clamp(flat.typicalSize / cellsAcrossShape, longest / 2048, longest / 48) / pruning.detail;
    const auto cellsOfSize = [&] { return 4.0 * glm::max(glm::ceil(size / (4 * cell)), 1.0); };
    const auto count = [&] { return cellsOfSize().x * cellsOfSize().y * cellsOfSize().z; };

    // Each root cell folds the whole scene, which a GPU does for tens of thousands of them at once.
    const double maxRootCells = device.isGpu ? 70'000 : 5'000;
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
    if (!pruning.isEditable) return plan;
    constexpr uint32_t stepsOfSmallEdit = 1 << 16;
    plan.spareJobs = plan.maxJobs / 4;
    plan.spareSteps = plan.maxSteps / 4 + stepsOfSmallEdit;
    return plan;
}

}  // namespace kiln::scene
