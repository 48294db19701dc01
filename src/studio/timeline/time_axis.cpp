#include "studio/timeline/time_axis.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln {

void TimeAxis::layOut(float left, float width, double length, double playhead) {
    left_ = left;
    width_ = std::max(width, 1.0F);
    whole_ = {0, length};
    const bool hasMoved = std::exchange(playhead_, playhead) != playhead;
    if (zoomed_ && hasMoved && (playhead < zoomed_->start || playhead > zoomed_->end))
        show(playhead - zoomed_->length() / 10, zoomed_->length());
}

void TimeAxis::zoom(double factor, float x) {
    constexpr double shortest = 0.25;
    const double length = std::max(shown().length() / factor, shortest);
    show(timeAt(x) - length * (x - left_) / width_, length);
}

void TimeAxis::pan(float points) {
    show(shown().start - points * secondsPerPoint(), shown().length());
}

void TimeAxis::show(double start, double length) {
    if (length >= whole_.length()) return zoomed_.reset();
    start = std::clamp(start, 0.0, whole_.end - length);
    zoomed_ = {start, start + length};
}

float TimeAxis::xOf(double time) const {
    // Far enough off the screen, and near enough for a float.
    constexpr double reach = 1e5;
    return left_ + static_cast<float>(std::clamp((time - shown().start) / secondsPerPoint(), -reach, reach));
}

double TimeAxis::timeAt(float x) const {
    return shown().start + (x - left_) * secondsPerPoint();
}

}  // namespace kiln
