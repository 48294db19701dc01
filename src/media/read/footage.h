// What an input's file is, and the kinds of moving picture that are decoded without ffmpeg.
#pragma once

#include <memory>
#include <optional>

#include "media/frame_sink.h"
#include "media/read/picture_reader.h"

namespace kiln {

enum class MediaKind {
    Still,
    AnimatedWebp,
    // A name such as "f/%05d.png" that is not itself a file.
    NumberedFrames,
    // A video or a sound that ffmpeg decodes.
    Stream,
};

MediaKind mediaKindOf(const std::filesystem::path& path);

// Whether the name ends as a video's usually does.
bool hasVideoExtension(const std::filesystem::path& path);

struct NumberedFrames {
    int64_t firstNumber = 0;
    std::vector<std::filesystem::path> files;
};

bool namesNumberedFrames(const std::filesystem::path& path);
// Fails if there are none, or if a number is missing.
NumberedFrames listNumberedFrames(const std::filesystem::path& pattern);

// The picture and the sound of anything but a still.
struct Footage {
    // Nothing for a sound.
    std::optional<Size> size;
    // Nothing for a sound, and for numbered frames, which play at the rate of the output.
    std::optional<FrameRate> rate;
    bool isRateSteady = true;
    double seconds = 0;
};

// `outputRate` gives numbered frames their length.
Footage measureFootage(const std::filesystem::path& path, FrameRate outputRate);

// An animated WebP or numbered frames. It repeats.
class PictureSequence {
public:
    virtual ~PictureSequence() = default;
    // The picture for the output's frame of this number and time, or nothing if that is still the one returned last.
    virtual std::optional<Picture> advanceTo(int64_t frame, double seconds) = 0;
};

std::unique_ptr<PictureSequence> openPictureSequence(const std::filesystem::path& path, ColorHandling colors);

}  // namespace kiln
