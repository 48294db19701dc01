#pragma once

#include "media/frame_sink.h"
#include "render/moment.h"

namespace kiln {

// The clock of a still or a video.
struct Clip {
    // Gives the size, the scale and the pointer, and as its time and progress those of frame 0.
    Moment first;
    FrameRate rate;
    int64_t frameCount = 1;
    // For this long, the clip fades in from what would follow its end, so that it repeats with no seam.
    double loopSeconds = 0;

    double seconds() const { return rate.secondsAt(frameCount); }
    // Frames before the clip's first, back to time 0, are negative.
    Moment momentAt(int64_t frame) const;
    int64_t framesBeforeStart() const;
    // 0 at the first frame and 1 at the last.
    double progressAt(double time) const;
    // This long after the clip's start, how much of what follows its end is still mixed in.
    double loopShare(double sinceStart) const;
};

}  // namespace kiln
