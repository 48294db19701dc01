#include "media/frame_sink.h"

#include <cmath>

namespace kiln {

std::vector<Plane> planesOf(PixelFormat format, Size size) {
    const size_t width = size.width;
    switch (format) {
        case PixelFormat::Rgba8:
        case PixelFormat::Rgbx8: return {{width * 4, size.height}};
        case PixelFormat::Rgba16: return {{width * 8, size.height}};
        case PixelFormat::LinearFloat:
        case PixelFormat::RawFloat: return {{width * 16, size.height}};
        case PixelFormat::LayeredFloat: return {{width * 48, size.height}};
        case PixelFormat::Yuva444: return std::vector<Plane>(4, {width * 2, size.height});
        case PixelFormat::Yuv420:
        case PixelFormat::Yuv420Deep:
        case PixelFormat::Yuva420: break;
    }
    const size_t sampleBytes = format == PixelFormat::Yuv420Deep ? 2 : 1;
    const Plane luma = {width * sampleBytes, size.height};
    const Plane chroma = {(width + 1) / 2 * sampleBytes, (size.height + 1) / 2};
    if (format == PixelFormat::Yuva420) return {luma, chroma, chroma, luma};
    return {luma, chroma, chroma};
}

size_t bytesOfFrame(PixelFormat format, Size size) {
    size_t bytes = 0;
    for (const Plane& plane : planesOf(format, size)) bytes += plane.rowBytes * plane.rows;
    return bytes;
}

int64_t FrameRate::ticksOf(int64_t frame, int64_t ticksPerSecond) const {
    const auto ticksAt = [&](int64_t at) { return std::llround(secondsAt(at) * static_cast<double>(ticksPerSecond)); };
    return ticksAt(frame + 1) - ticksAt(frame);
}

}  // namespace kiln
