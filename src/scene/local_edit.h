// Which cells of the pruning grid an edit can affect.
//
// Without blends, the field at a point is plus or minus the distance of one shape. So a shape that is farther from the
// point than the field's size there, both before and after it moves, changes nothing. A shell shifts distances by its
// wall. A smooth minimum of width k that lowers a value by d k passes on at most 1 - sqrt(d) of a change in it, so when
// a chain of them has come down by 6 k, less than exp(-14) of the change is left, and rounding hides that. The same
// holds for a cell's pruned list, which is a scene like any other.
#pragma once

#include "scene/grid_plan.h"

namespace kiln::scene {

// The records that differ in more than their finish. Nothing if the scenes differ in more than their records, or if so
// many do that it is quicker to begin again.
std::optional<std::vector<size_t>> movedShapes(const FlatScene& before, const FlatScene& after);

// In order. `rootValues` holds the field of `before` at the centre of each root cell.
std::vector<uint32_t> affectedRoots(const GridPlan& plan, std::span<const float> rootValues, const FlatScene& before,
                                    const FlatScene& after, std::span<const size_t> moved);

// A short list to prune some root cells from, in place of the whole scene's.
struct NearbySteps {
    std::vector<uint32_t> steps;
    // It gives the scene's field throughout a cell, if its own size at the centre is less than this.
    float trustedValue = 0;
};

NearbySteps stepsNear(const GridPlan& plan, std::span<const float> rootValues, std::span<const uint32_t> roots,
                      const FlatScene& flat, std::span<const size_t> moved);

}  // namespace kiln::scene
