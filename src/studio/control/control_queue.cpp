#include "studio/control/control_queue.h"

#include <algorithm>
#include <utility>

namespace kiln {

void ControlQueue::push(ControlMessage message) {
    // Finer than any frame.
    constexpr double grain = 0.004;
    std::unique_lock lock(mutex_);
    const bool isFull = messages_.size() == maxMessages;
    const auto last = std::find_if(messages_.rbegin(), messages_.rend(),
                                   [&](const ControlMessage& other) { return other.address == message.address; });
    // A button's press and release must both arrive, and a wrong message must not hide a right one.
    const auto kindOf = [](const ControlMessage& of) {
        return std::pair(of.values.size(), of.values == std::vector{0.0});
    };
    if (last != messages_.rend() &&
        (isFull || (message.time - last->time < grain && kindOf(message) == kindOf(*last)))) {
        last->values = std::move(message.values);
        return;
    }
    if (isFull) return;
    messages_.push_back(std::move(message));
    if (messages_.size() > 1) return;
    lock.unlock();
    wake_();
}

std::vector<ControlMessage> ControlQueue::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(messages_, {});
}

}  // namespace kiln
