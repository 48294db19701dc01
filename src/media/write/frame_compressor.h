#pragma once

#include <memory>
#include <string>

#include "media/frame_sink.h"

namespace kiln {

// A format whose frames can each be compressed without the result of the one before.
class FrameCompressor {
public:
    struct Frame {
        int64_t index = 0;
        std::span<const std::byte> pixels;
        // Empty for the first frame.
        std::span<const std::byte> previous;
    };

    virtual ~FrameCompressor() = default;
    virtual PixelFormat format() const = 0;
    // Called on several threads at once.
    virtual std::string compress(const Frame& frame) = 0;
    // Called with each result of compress(), in order.
    virtual void append(const std::string& compressed) = 0;
    virtual void finish() = 0;
};

// The most memory that frames may take while they are compressed, unless two frames alone take more.
inline constexpr size_t maxWaitingFrameBytes = size_t{768} << 20;

// A sink that keeps every core busy with `compressor`.
std::unique_ptr<FrameSink> compressInParallel(std::unique_ptr<FrameCompressor> compressor, Size size);

}  // namespace kiln
