#pragma once

#include "media/ffmpeg.h"
#include "media/media_info.h"

namespace kiln {

// Streams a video's frames, and holds one at a time. The video repeats.
class VideoReader {
public:
    VideoReader(std::filesystem::path path, MediaInfo info) : path_(std::move(path)), info_(std::move(info)) {}

    // The frame that is showing at `seconds`, or nothing if that is still the one returned last.
    std::optional<Picture> advanceTo(double seconds);

private:
    size_t frameAt(double seconds) const;
    void seek(size_t frame);

    std::filesystem::path path_;
    MediaInfo info_;
    std::unique_ptr<Process> ffmpeg_;
    // The frame that ffmpeg will send next.
    size_t next_ = 0;
};

}  // namespace kiln
