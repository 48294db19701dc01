#pragma once

#include <future>

#include "media/read/frame_index.h"
#include "media/read/video_format.h"

namespace kiln {

// Streams a video's frames as they were decoded, one ahead of need. The video repeats.
class VideoReader {
public:
    VideoReader(const MediaInfo& info, ColorHandling colors)
        : info_(info), format_(videoFormatOf(info, colors)), index_(info) {}

    const VideoStream& stream() const { return *info_.video; }
    const VideoFormat& format() const { return format_; }

    // Gives the memory for the next frame, which must last until that has been read or the reader is gone.
    void readAheadInto(std::span<std::byte> frame);
    // Puts the frame that is showing at `seconds` in that memory. False if it is still the one that was read last.
    bool advanceTo(double seconds);

private:
    void startAt(double frame);
    bool readNext() const;

    MediaInfo info_;
    VideoFormat format_;
    FrameIndex index_;
    std::unique_ptr<Process> ffmpeg_;
    std::optional<double> lastFrame_;
    std::span<std::byte> memory_;
    // Last, so that it ends before ffmpeg does.
    std::future<bool> ahead_;
};

}  // namespace kiln
