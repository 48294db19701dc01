#pragma once

#include "media/picture.h"
#include "render/renderer.h"

// Frames and buffers, brought to the host to be looked at.
namespace kiln {

// Of a source that has been advanced. `format` is Rgba8 or RawFloat.
Picture drawPicture(Renderer& renderer, FrameSource& frames, const Moment& moment, const Quality& quality,
                    PixelFormat format);

// The floats of a Program's Target, if it has one of this name. A cube's faces lie side by side.
std::optional<Picture> readBuffer(WorkQueue& queue, FrameSource& frames, const std::string& name);

// In 8 bits. A marked pixel is magenta where a channel is NaN, and cyan where one is infinite.
Picture pictureOfFloats(const Picture& floats, Alpha alpha, bool marksNan);

}  // namespace kiln
