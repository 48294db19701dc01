#include "media/frame_sink.h"

namespace kiln {

std::vector<Plane> planesOf(PixelFormat format, Size size) {
    const size_t width = size.width;
    switch (format) {
        case PixelFormat::Rgba8:
        case PixelFormat::Rgbx8: return {{width * 4, size.height}};
        case PixelFormat::Rgba16: return {{width * 8, size.height}};
        case PixelFormat::LinearFloat:
        case PixelFormat::RawFloat: return {{width * 16, size.height}};
        case PixelFormat::Yuva444: return std::vector<Plane>(4, {width * 2, size.height});
        case PixelFormat::Yuv420: break;
    }
    const Plane chroma = {(width + 1) / 2, (size.height + 1) / 2};
    return {{width, size.height}, chroma, chroma};
}

}  // namespace kiln
