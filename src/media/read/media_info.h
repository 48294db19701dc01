#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/ffmpeg.h"
#include "media/frame_sink.h"

namespace kiln {

// The names are ffmpeg's, and empty where the file does not say.
struct VideoStream {
    int index = 0;
    std::string codec;
    // The decoder to ask ffmpeg for. Empty if its own choice will do.
    std::string decoder;
    Size storedSize;
    // A pixel's width over its height.
    double pixelAspect = 1;
    // As EXIF numbers them, from 1 to 8.
    int orientation = 1;
    std::string pixelFormat;
    std::string matrix;
    std::string range;
    std::string transfer;
    std::string primaries;
    std::string chromaLocation;
    // The rates that the file suggests, the likeliest first.
    std::vector<FrameRate> statedRates;

    // With square pixels, before it is rotated. One side grows, so that no detail is lost.
    Size squareSize() const;
    Size shownSize() const;
};

// What a video or sound file holds.
struct MediaInfo {
    std::filesystem::path path;
    // As ffmpeg names its reader, such as "matroska,webm".
    std::string container;
    // Time 0 on the file's own clock, where in MPEG-TS it is seldom 0.
    double startTime = 0;
    // A sound encoder's delay makes many files begin a little before their first frame. Time 0 is then that frame, and
    // this much sound comes before it.
    double soundLead = 0;
    // As the file states it, or 0.
    double seconds = 0;
    // 0 if it has no sound.
    int soundChannels = 0;
    std::optional<VideoStream> video;

    bool hasSound() const { return soundChannels > 0; }
};

// Reads only the file's start, and remembers the answer until the file changes.
MediaInfo probeMedia(const std::filesystem::path& path);

// What ffprobe prints with these options.
std::string runFfprobe(const std::filesystem::path& path, Arguments arguments);

}  // namespace kiln
