#include "studio/snapshots.h"

namespace kiln {

bool Snapshots::wants(int64_t frame) const {
    return !isTooLarge_ && frame > 0 && frame % spacing_ == 0 && !histories_.contains(frame);
}

void Snapshots::add(int64_t frame, SimulationState history) {
    isTooLarge_ = history.byteCount() > budgetBytes_;
    if (isTooLarge_) return;
    histories_[frame] = std::move(history);
    while (byteCount() > budgetBytes_) {
        spacing_ *= 2;
        std::erase_if(histories_, [&](const auto& snapshot) { return snapshot.first % spacing_ != 0; });
    }
}

const std::pair<const int64_t, SimulationState>* Snapshots::latestUpTo(int64_t frame) const {
    const auto after = histories_.upper_bound(frame);
    return after == histories_.begin() ? nullptr : &*std::prev(after);
}

size_t Snapshots::byteCount() const {
    size_t count = 0;
    for (const auto& [frame, history] : histories_) count += history.byteCount();
    return count;
}

}  // namespace kiln
