#pragma once

#include "media/frame_sink.h"
#include "render/work_queue.h"

namespace kiln {

// Turns shaded floats into a file's pixels on the device, and brings them to the host.
class Packer {
public:
    // Rows of the picture, from the top.
    struct Band {
        int firstRow = 0;
        int rows = 0;
    };

    // Without an alpha, the colours are sums of samples in linear light.
    Packer(PixelFormat format, Size size, std::optional<Alpha> alpha, bool dither);

    // Planar frames are delivered whole, and the others a band at a time.
    bool isPlanar() const { return planes_.size() > 1; }
    // On the device, for a delivery of this many rows.
    size_t bytesFor(int rows) const;

    void pack(WorkQueue& queue, const std::shared_ptr<Buffer>& colors, Band band, int64_t frame,
              const std::shared_ptr<Buffer>& output) const;
    // Of PixelFormat::LayeredFloat: the layers after the colours.
    size_t guideCount() const { return format_ == PixelFormat::LayeredFloat ? 2 : 0; }
    void packGuide(WorkQueue& queue, const std::shared_ptr<Buffer>& colors, Band band, size_t guide,
                   const std::shared_ptr<Buffer>& output) const;

    // Closes the gaps that the device left between rows, in place.
    std::span<const std::byte> tightened(std::span<std::byte> bytes) const;

private:
    size_t strideOf(size_t plane) const;

    PixelFormat format_;
    Size size_;
    std::optional<Alpha> alpha_;
    bool dither_;
    std::vector<Plane> planes_;
};

}  // namespace kiln
