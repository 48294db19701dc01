#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kiln {

// What a video or sound file holds.
struct MediaInfo {
    bool hasSound = false;
    // When each frame appears, in seconds from the file's start, in order. Empty for a sound.
    std::vector<double> frameTimes;
    // When the last frame ends.
    double videoSeconds = 0;
    // The file's start on its own clock, which in MPEG-TS is seldom 0.
    double startTime = 0;
    // The decoder to ask ffmpeg for. Empty if its own choice will do.
    std::string videoDecoder;
};

MediaInfo probeMedia(const std::filesystem::path& path);

}  // namespace kiln
