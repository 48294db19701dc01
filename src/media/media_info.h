#pragma once

#include <filesystem>
#include <vector>

namespace kiln {

// What a video or sound file holds.
struct MediaInfo {
    bool hasSound = false;
    // When each frame appears, in seconds from the file's start, in order. Empty for a sound.
    std::vector<double> frameTimes;
    // When the last frame ends.
    double videoSeconds = 0;
};

MediaInfo probeMedia(const std::filesystem::path& path);

}  // namespace kiln
