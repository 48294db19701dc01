#include "media/video_reader.h"

#include <algorithm>
#include <cmath>

#include "core/diagnostic.h"

namespace kiln {

size_t VideoReader::frameAt(double seconds) const {
    // Matroska rounds times to a millisecond.
    constexpr double slack = 0.0006;
    const double length = info_.videoSeconds;
    const double within = seconds + slack - std::floor((seconds + slack) / length) * length;
    return std::max<ptrdiff_t>(std::ranges::upper_bound(info_.frameTimes, within) - info_.frameTimes.begin(), 1) - 1;
}

void VideoReader::seek(size_t frame) {
    Arguments arguments;
    if (!info_.videoDecoder.empty()) arguments += {"-c:v", info_.videoDecoder};
    if (frame > 0) {
        // Some containers seek to a key frame after the time asked for, so start well before and drop the rest.
        constexpr double margin = 10;
        const double between = (info_.frameTimes[frame - 1] + info_.frameTimes[frame]) / 2;
        if (between > margin) arguments += {"-ss", fmt::format("{:.6f}", between - margin)};
        arguments += mediaInput(path_);
        // On the file's own clock, since where ffmpeg puts 0 depends on the container and on the streams in use.
        arguments += {"-copyts", "-vf", fmt::format("select=gte(t\\,{:.6f})", info_.startTime + between)};
    } else {
        arguments += mediaInput(path_);
    }
    ffmpeg_ = startFfmpeg(arguments += frameOutput());
    next_ = frame;
}

std::optional<Picture> VideoReader::advanceTo(double seconds) {
    constexpr size_t furthestToReadOn = 120;
    const size_t wanted = frameAt(seconds);
    if (ffmpeg_ && wanted + 1 == next_) return std::nullopt;
    if (!ffmpeg_ || wanted < next_ || wanted > next_ + furthestToReadOn) seek(wanted);
    std::optional<Picture> frame;
    for (; next_ <= wanted; ++next_) {
        frame = readFrame(*ffmpeg_, path_);
        if (frame) continue;
        const std::string damaged = fmt::format("cannot decode frame {} of '{}'", next_, path_.string());
        std::exchange(ffmpeg_, nullptr)->finish(damaged);
        throw Error(damaged);
    }
    return frame;
}

}  // namespace kiln
