#pragma once

#include <array>

#include "media/read/media_info.h"
#include "media/read/picture_reader.h"

namespace kiln {

// How a decoded frame lies in memory, and what its numbers mean.
struct VideoFormat {
    // In samples.
    struct Channel {
        size_t start = 0;
        int rowStride = 0;
        int pixelStride = 1;
        Size size;
    };

    enum class Transfer {
        // Shown as it is, as players do with ordinary video.
        Unchanged,
        // The same curve, with other primaries.
        Gamma,
        Linear,
        Hlg,
        Pq,
    };

    using Matrix = std::array<std::array<double, 3>, 3>;

    // What to ask ffmpeg for.
    std::string pixelFormat;
    // Past 8, a sample takes two bytes.
    int bits = 8;
    // Y, Cb and Cr, or R, G and B; then alpha if there is one.
    std::vector<Channel> channels;
    // Pixels to a chroma sample, and where the first sample lies, in pixels from the first pixel's centre.
    Size chromaStep = {1, 1};
    std::array<double, 2> chromaSite = {};
    // RGB from 0 to 1 is rgbFromSamples * (samples - black).
    std::array<double, 3> black = {};
    Matrix rgbFromSamples = {};
    Transfer transfer = Transfer::Unchanged;
    // For linear light.
    Matrix srgbFromPrimaries = {};

    size_t frameBytes() const;
};

// Reports what it has to guess or cannot convert.
VideoFormat videoFormatOf(const MediaInfo& info, ColorHandling colors);

}  // namespace kiln
