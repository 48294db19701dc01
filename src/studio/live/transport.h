#pragma once

#include <cstdint>
#include <optional>

#include "media/frame_sink.h"
#include "studio/timeline/time_range.h"

namespace kiln {

// The live view's clock.
struct Transport {
    double time = 0;
    double length = 10;
    double speed = 1;
    bool isPlaying = true;
    bool loops = false;
    FrameRate rate;
    // Counts the jumps that the user has made, so that sound and feedback can tell them from play.
    uint64_t seekCount = 0;
    // What it loops, if that is not the whole length.
    std::optional<TimeRange> range;

    TimeRange loop() const { return range.value_or(TimeRange{0, length}); }
    // Plays on for this much real time.
    void run(double seconds);
    void seek(double to);
    // Pauses on the frame this many away.
    void step(int frames);
    int64_t frame() const;
    double progress() const;
    // Brought back into the loop, if it has passed its end.
    double wrapped(double at) const;
};

}  // namespace kiln
