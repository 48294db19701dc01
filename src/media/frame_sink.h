#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/geometry.h"

namespace kiln {

// Those without alpha show the picture over black.
enum class PixelFormat {
    // sRGB with straight alpha. 16-bit channels are in the host's byte order.
    Rgba8,
    Rgba16,
    // With a fourth byte of 255.
    Rgbx8,
    // Linear light, premultiplied, not cut off at 1.
    LinearFloat,
    // The four floats that were shaded.
    RawFloat,
    // Planes of limited-range BT.709: 8 bits with chroma halved both ways, or 10 bits in 16 with alpha.
    Yuv420,
    Yuva444,
    // As Yuv420, with 10 bits in 16, or with a plane of alpha.
    Yuv420Deep,
    Yuva420,
    // Each row of LinearFloat is followed by one of albedos, and one of normals with their depths.
    LayeredFloat,
};

inline bool holdsLight(PixelFormat format) {
    return format == PixelFormat::LinearFloat || format == PixelFormat::LayeredFloat;
}

struct Plane {
    size_t rowBytes = 0;
    int rows = 0;
};

std::vector<Plane> planesOf(PixelFormat format, Size size);
size_t bytesOfFrame(PixelFormat format, Size size);

struct FrameRate {
    int64_t numerator = 60;
    int64_t denominator = 1;

    double perSecond() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }
    double secondsAt(int64_t frame) const {
        return static_cast<double>(frame * denominator) / static_cast<double>(numerator);
    }
    // How long a frame lasts on a coarse clock. Its two ends are rounded, so that no error adds up.
    int64_t ticksOf(int64_t frame, int64_t ticksPerSecond) const;
};

// Takes frames in order, and makes a file of them.
class FrameSink {
public:
    virtual ~FrameSink() = default;
    virtual PixelFormat format() const = 0;
    // The next whole rows from the top, tightly packed. Planar formats come a whole frame at a time.
    virtual void write(std::span<const std::byte> rows) = 0;
    // As write(), but the rows stay as they are while `loan` is held, so a sink that needs them later need not copy.
    virtual void lend(std::span<const std::byte> rows, const std::shared_ptr<const void>& /*loan*/) { write(rows); }
    // After the last frame.
    virtual void finish() = 0;
};

}  // namespace kiln
