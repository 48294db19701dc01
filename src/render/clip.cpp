#include "render/clip.h"

#include <algorithm>
#include <cmath>

namespace kiln {

int64_t Clip::framesBeforeStart() const {
    // A start such as 0.1 is a hair short of its frame in binary.
    constexpr double slack = 1e-6;
    return std::max<int64_t>(static_cast<int64_t>(std::floor(first.time * rate.perSecond() + slack)), 0);
}

Moment Clip::momentAt(int64_t frame) const {
    Moment moment = first;
    moment.frame = framesBeforeStart() + frame;
    moment.frameSeconds = rate.secondsAt(1);
    moment.time = first.time + rate.secondsAt(frame);
    // Frames on the way to the start must have the very times that they have in a clip from 0.
    if (frame < 0) moment.time = rate.secondsAt(moment.frame);
    moment.progress = progressAt(moment.time);
    if (frameCount > 1) moment.progressPerSecond = 1 / rate.secondsAt(frameCount - 1);
    if (frameCount == 1 && first.time > 0) moment.progressPerSecond = first.progress / first.time;
    if (moment.pointer) moment.pointer->wasJustPressed = moment.frame == 0;
    return moment;
}

double Clip::progressAt(double time) const {
    if (frameCount > 1) return std::clamp((time - first.time) / rate.secondsAt(frameCount - 1), 0.0, 1.0);
    // A still's progress has grown evenly since time 0.
    return first.time > 0 ? std::clamp(first.progress * time / first.time, 0.0, 1.0) : first.progress;
}

double Clip::loopShare(double sinceStart) const {
    if (sinceStart >= loopSeconds) return 0;
    const double along = sinceStart / loopSeconds;
    return 1 - along * along * (3 - 2 * along);
}

}  // namespace kiln
