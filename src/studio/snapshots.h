#pragma once

#include <map>

#include "render/simulation_state.h"

namespace kiln {

// The histories of a simulation at evenly spaced frames. When they outgrow their budget, every other one goes.
class Snapshots {
public:
    static constexpr size_t usualBudget = size_t{512} << 20;

    explicit Snapshots(size_t budgetBytes = usualBudget) : budgetBytes_(budgetBytes) {}

    // Each is known by the frame that comes next after it.
    bool wants(int64_t frame) const;
    void add(int64_t frame, SimulationState history);
    // The last one at or before this frame. Null if there is none.
    const std::pair<const int64_t, SimulationState>* latestUpTo(int64_t frame) const;
    size_t byteCount() const;

private:
    size_t budgetBytes_;
    int64_t spacing_ = 60;
    bool isTooLarge_ = false;
    std::map<int64_t, SimulationState> histories_;
};

}  // namespace kiln
