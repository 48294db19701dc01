#include "media/read/video_reader.h"

#include "core/diagnostic.h"

namespace kiln {

void VideoReader::startAt(double frame) {
    Arguments arguments = {"-noautorotate"};
    if (!stream().decoder.empty()) arguments += {"-c:v", stream().decoder};
    arguments += index_.optionsToStartAt(frame);
    // The size is stated for a video that changes it part way.
    const auto [width, height] = stream().storedSize;
    arguments += {"-map", fmt::format("0:{}", stream().index), "-fps_mode", "passthrough",
                  "-s",   fmt::format("{}x{}", width, height)};
    arguments += {"-sws_flags", "bicubic+accurate_rnd+full_chroma_int", "-pix_fmt", format_.pixelFormat};
    // Written whole, and not in pieces of 32 KiB.
    ffmpeg_ = startFfmpeg(arguments += {"-f", "rawvideo", "-avioflags", "direct", "pipe:"});
}

bool VideoReader::readNext() const {
    return ffmpeg_->output().read(memory_) == memory_.size();
}

void VideoReader::readAheadInto(std::span<std::byte> frame) {
    memory_ = frame.first(format_.frameBytes());
    if (ffmpeg_) ahead_ = std::async(std::launch::async, [this] { return readNext(); });
}

bool VideoReader::advanceTo(double seconds) {
    constexpr size_t furthestToReadOn = 120;
    const double wanted = index_.frameAt(seconds);
    if (wanted == lastFrame_) return false;
    const size_t alreadyRead = ahead_.valid() && ahead_.get() ? 1 : 0;
    const std::optional<size_t> distance = lastFrame_ ? index_.framesBetween(*lastFrame_, wanted) : std::nullopt;
    const bool readsOn = distance && *distance <= furthestToReadOn;
    if (!readsOn) startAt(wanted);
    lastFrame_.reset();
    for (size_t left = readsOn ? *distance - alreadyRead : 1; left > 0; --left) {
        if (readNext()) continue;
        ffmpeg_.reset();
        fail("cannot decode the frame at {:.3f} s of '{}'; the file is cut short or damaged", wanted,
             info_.path.string());
    }
    lastFrame_ = wanted;
    return true;
}

}  // namespace kiln
