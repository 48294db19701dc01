#pragma once

#include <optional>

#include "studio/timeline/time_range.h"

namespace kiln {

// Maps seconds to points across a timeline, which can be zoomed and panned.
class TimeAxis {
public:
    // Called each frame. The view jumps to a playhead that has moved out of it.
    void layOut(float left, float width, double length, double playhead);
    // By a factor, about the time at `x`.
    void zoom(double factor, float x);
    void pan(float points);

    float left() const { return left_; }
    float right() const { return left_ + width_; }
    TimeRange shown() const { return zoomed_.value_or(whole_); }
    float xOf(double time) const;
    double timeAt(float x) const;
    double secondsPerPoint() const { return shown().length() / width_; }

private:
    void show(double start, double length);

    float left_ = 0;
    float width_ = 1;
    TimeRange whole_ = {0, 1};
    std::optional<TimeRange> zoomed_;
    double playhead_ = 0;
};

}  // namespace kiln
