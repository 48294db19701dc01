#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "media/ffmpeg.h"
#include "media/frame_sink.h"

namespace kiln {

struct VideoSettings {
    // h264, h265, vp9, av1, prores, ffv1, or the name of one of ffmpeg's encoders. Empty for the container's usual one.
    std::string codec;
    std::optional<double> crf;
    std::string preset;
};

inline constexpr int maxVideoSide = 8192;

// .mp4, .mov, .mkv, .webm, .gif, .y4m, or "-" for Y4M on the standard output.
bool isVideoPath(const std::filesystem::path& path);
bool canHoldSound(const std::filesystem::path& path);

// The codec that such a video gets, by the name that VideoSettings::codec takes.
std::string codecOf(const std::filesystem::path& path, const VideoSettings& settings);

// Fails if such a video cannot be made: a size that its codec cannot take, say, or an option that it has not.
void checkVideo(const std::filesystem::path& path, Size size, const VideoSettings& settings);

// `sound` is a WAV file of the same length as the video, or empty.
std::unique_ptr<FrameSink> openVideo(const std::filesystem::path& path, Size size, FrameRate rate,
                                     const VideoSettings& settings, const std::filesystem::path& sound = {});

// The options that add `sound` to a command whose first input is the picture, and that write the container that
// `path` names. They go before the output's own name.
Arguments soundAndContainerOptions(const std::filesystem::path& path, const std::filesystem::path& sound);

}  // namespace kiln
