// The part of Field that builds the grid of pruned lists, and mends it after an edit.

#include <algorithm>
#include <cstring>
#include <numeric>

#include "scene/field.h"
#include "scene/field_slots.h"
#include "scene/local_edit.h"

namespace kiln::scene {
namespace {

// As in kernels/prune.comp.
constexpr uint32_t poolCount = 32;
constexpr uint32_t counterSpacing = 32;
constexpr size_t counterBytes = size_t{poolCount + 1} * counterSpacing * sizeof(uint32_t);
constexpr uint32_t groupsInRow = 1024;
constexpr size_t jobBytes = 32;

template <typename Item>
std::span<const Item> itemsIn(Buffer& buffer, size_t count) {
    return {reinterpret_cast<const Item*>(buffer.bytes().data()), count};
}

}  // namespace

struct Field::Level {
    uint32_t level = 0;
    uint32_t lastLevel = 0;
    uint32_t sceneLength = 0;
    uint32_t firstStep = 0;
    uint32_t poolLength = 0;
    uint32_t firstJob = 0;
    uint32_t endJob = 0;
    uint32_t shortList = 1;
    uint32_t longList = 0;
    float gridReach = 0;
    std::array<uint32_t, 2> rootList = {};
    uint32_t editedCount = 0;
    float trustedValue = std::numeric_limits<float>::max();
};

void Field::pruneLevels(WorkQueue& queue, Level level) {
    level.lastLevel = plan_.lastLevel;
    level.sceneLength = flat_->steps.size();
    level.longList = device_.info().isGpu ? 256 : UINT32_MAX;
    level.gridReach = plan_.reach;
    queue.add(FillBuffer{reserve(CountersSlot, counterBytes), 0});
    const bool isEdit = level.editedCount > 0;
    size_t groups = isEdit ? divideRoundingUp(level.editedCount, 64U) : plan_.rootCount() / 64;
    for (; level.level <= plan_.lastLevel && groups > 0; ++level.level) {
        std::vector<Binding> bound = bindings();
        bound.push_back({LevelSlot, uniformBytes(level)});
        const auto count = static_cast<uint32_t>(groups);
        constexpr uint32_t kindOfEdits = 16;
        queue.addInSlices({kernel(Task::Prune),
                           std::move(bound),
                           {std::min(count, groupsInRow), divideRoundingUp(count, groupsInRow), 1}},
                          costKind(level.level + (isEdit ? kindOfEdits : 0)));
        groups = std::min<size_t>(isEdit && level.level == 0 ? level.editedCount : groups * 64,
                                  level.endJob - level.firstJob);
    }
    rootsPruned_ += isEdit ? level.editedCount : plan_.rootCount();
    if (pruning_.isEditable)
        queue.add(CopyBuffer{buffers_[CountersSlot], reserve(CountersCopySlot, counterBytes, Memory::Download),
                             counterBytes});
    checkLoops(queue, Task::Prune);
}

void Field::prune(WorkQueue& queue) {
    const auto sceneLength = static_cast<uint32_t>(flat_->steps.size());
    reserve(JobsSlot, (plan_.maxJobs + plan_.spareJobs) * jobBytes);
    reserve(RootValuesSlot, plan_.rootCount() * sizeof(float), Memory::Download);
    reserve(EditedRootsSlot, plan_.rootCount() * sizeof(uint32_t), Memory::Upload);
    pruneLevels(queue, {.firstStep = sceneLength,
                        .poolLength = plan_.maxSteps / poolCount,
                        .endJob = plan_.maxJobs,
                        .rootList = {0, sceneLength}});
    edits_ = {.firstStep = sceneLength + plan_.maxSteps};
}

// An edit takes memory after that of the last. While one shape is dragged, it redoes the last edit's cells too, and
// takes the same memory again.
bool Field::pruneEdit(WorkQueue& queue, const FlatScene& before, std::span<const size_t> moved, bool isHurried) {
    const auto rootValues = itemsIn<float>(*buffers_[RootValuesSlot], plan_.rootCount());
    std::vector<uint32_t> roots = affectedRoots(plan_, rootValues, before, *flat_, moved);
    if (roots.empty()) {
        upload(queue, &before, {});
        return true;
    }
    if (roots.size() > plan_.rootCount() / (isHurried ? 8 : 2)) return false;

    const auto counters = itemsIn<uint32_t>(*buffers_[CountersCopySlot], counterBytes / sizeof(uint32_t));
    const uint32_t jobsAsked = std::reduce(counters.begin(), counters.begin() + plan_.lastLevel);
    std::vector<uint32_t> both;
    std::ranges::set_union(roots, edits_.roots, std::back_inserter(both));
    if (edits_.roots.empty()) {
        edits_.firstJob = std::min(jobsAsked, plan_.maxJobs);
        // If the scene as a whole had to do with fewer jobs than it asked for, so must an edit.
        if (jobsAsked > plan_.maxJobs) edits_.jobsForRoot = 1 + 2 * plan_.maxJobs / counters[0];
    } else if (both.size() <= 2 * roots.size()) {
        roots = std::move(both);
    } else {
        edits_.firstJob = std::min(edits_.firstJob + jobsAsked, edits_.endJob);
        edits_.firstStep += edits_.nearbySteps + counters[counterSpacing];
    }

    const NearbySteps nearby = stepsNear(plan_, rootValues, roots, *flat_, moved);
    const auto nearbyCount = static_cast<uint32_t>(nearby.steps.size());
    const uint32_t endStep = flat_->steps.size() + plan_.maxSteps + plan_.spareSteps;
    const uint32_t endJob = plan_.maxJobs + plan_.spareJobs;
    const bool hasRoom = size_t{edits_.firstStep} + nearbyCount + plan_.spareSteps / 4 < endStep &&
                         edits_.firstJob + plan_.spareJobs / 4 <= endJob;
    if (!hasRoom) return false;

    edits_.endJob = std::min<size_t>(edits_.firstJob + roots.size() * edits_.jobsForRoot, endJob);
    edits_.nearbySteps = nearbyCount;
    std::memcpy(buffers_[EditedRootsSlot]->bytes().data(), roots.data(), roots.size() * sizeof(uint32_t));
    edits_.roots = std::move(roots);
    upload(queue, &before, {{StepsSlot, std::as_bytes(std::span(nearby.steps)), edits_.firstStep * sizeof(uint32_t)}});
    pruneLevels(queue, {.firstStep = edits_.firstStep + nearbyCount,
                        .poolLength = endStep - edits_.firstStep - nearbyCount,
                        .firstJob = edits_.firstJob,
                        .endJob = edits_.endJob,
                        .rootList = {edits_.firstStep, nearbyCount},
                        .editedCount = static_cast<uint32_t>(edits_.roots.size()),
                        .trustedValue = nearby.trustedValue});
    return true;
}

}  // namespace kiln::scene
