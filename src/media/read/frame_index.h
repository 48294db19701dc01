#pragma once

#include <span>

#include "media/read/media_info.h"

namespace kiln {

// When a video's frames appear, in seconds from the file's start. A frame is known by that time. Of a long video, only
// the stretch in use is looked at.
class FrameIndex {
public:
    // `info` has a video.
    explicit FrameIndex(MediaInfo info);

    // When the last frame ends.
    double length() const { return length_; }
    // The rate at which most frames follow each other, and whether all that were looked at do.
    FrameRate usualRate() const;
    bool isRateSteady() const;

    // The frame that is showing at `seconds`. The video repeats.
    double frameAt(double seconds);
    // How many frames later `to` is than `from`. Nothing if it is earlier, or if they are far apart.
    std::optional<size_t> framesBetween(double from, double to) const;
    // The input options and the filter with which ffmpeg begins at the frame that frameAt() last returned.
    Arguments optionsToStartAt(double frame) const;

private:
    struct Frame {
        double time = 0;
        double duration = 0;
        bool isKey = false;
    };

    std::vector<Frame> listFrames(const std::string& interval);
    void readFrom(double seconds);
    std::vector<double> frameTimes() const;

    MediaInfo info_;
    // Whether the container has an index by which a seek lands on the key frame before.
    bool seeksExactly_;
    // AVI, for one, states only the order of decoding.
    bool lacksTimes_ = false;
    double length_ = 0;
    // A stretch with no gaps.
    std::vector<Frame> frames_;
    bool hasFirstFrame_ = true;
    bool hasLastFrame_ = true;
};

// A frame's time may have been rounded to a millisecond.
inline constexpr double frameTimeSlack = 0.0006;

// Where `seconds` falls in a video of this length that repeats.
double timeWithin(double seconds, double length);

// The rate of frames at these times: one of `stated` if it fits.
FrameRate rateOfFrames(std::span<const double> times, std::span<const FrameRate> stated = {});

}  // namespace kiln
