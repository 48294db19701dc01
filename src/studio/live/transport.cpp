#include "studio/live/transport.h"

#include <algorithm>
#include <cmath>

#include "render/clip.h"

namespace kiln {

void Transport::run(double seconds) {
    if (isPlaying) time = wrapped(time + seconds * speed);
}

void Transport::seek(double to) {
    time = to;
    ++seekCount;
}

void Transport::step(int frames) {
    isPlaying = false;
    const int64_t present = time < 0 ? std::llround(time * rate.perSecond()) : frame();
    seek(wrapped(rate.secondsAt(time < 0 ? present + frames : std::max<int64_t>(present + frames, 0))));
}

int64_t Transport::frame() const {
    return Clip{{.time = time}, rate}.framesBeforeStart();
}

double Transport::progress() const {
    return std::clamp(time / length, 0.0, 1.0);
}

double Transport::wrapped(double at) const {
    const TimeRange looped = loop();
    return loops && at >= looped.end ? looped.start + std::fmod(at - looped.start, looped.length()) : at;
}

}  // namespace kiln
