// The video formats that Kiln writes, and which options each takes.
#pragma once

#include "media/ffmpeg.h"
#include "media/frame_sink.h"
#include "media/write/encoding.h"

namespace kiln {

inline constexpr int maxVideoSide = 8192;

// A file that ffmpeg writes.
struct Container {
    std::string name;
    std::string usualCodec;
    Arguments soundOptions;
    Arguments options;
};

struct Codec {
    std::string name;
    // Empty for the formats that Kiln writes itself.
    std::string encoder;
    PixelFormat format = PixelFormat::Yuv420;
    bool needsEvenSize = false;
    bool hasTenBits = false;
    // Empty where the encoder has no such option.
    std::string usualCrf;
    std::string usualPreset;
    double maxCrf = 0;
    Arguments options;
    // The extensions that ffmpeg 5.1 can write it in.
    std::string containers;
    // How many cores one copy of the encoder keeps busy. 0 if that is not known, and one copy runs.
    int coresPerEncoder = 0;
    // The frames from one key frame to the next. A video that is cut no more often than this does not grow.
    int keyInterval = 1;
};

// Null unless ffmpeg writes such a file. Those are also the ones that hold sound.
const Container* containerOf(const std::filesystem::path& path);

// .mp4, .mov, .mkv, .webm, .gif, .webp, .apng, .y4m, or "-" for Y4M on the standard output.
bool isVideoPath(const std::filesystem::path& path);
bool canHoldSound(const std::filesystem::path& path);

// Whether Kiln has settings for the codec, and such a file can hold it.
bool canHoldCodec(const std::filesystem::path& path, const std::string& codec);

// With the pixel format that --depth and --alpha call for.
Codec codecFor(const std::filesystem::path& path, const Encoding& encoding);

// Fails if such a video cannot be made: a size that its codec cannot take, say, or an option that it has not.
void checkVideo(const std::filesystem::path& path, Size size, const Encoding& encoding);

}  // namespace kiln
