#pragma once

#include "media/picture.h"
#include "render/renderer.h"

// Frames and buffers, brought to the host to be looked at.
namespace kiln {

// Of a source that has been advanced. `format` is Rgba8 or RawFloat.
Picture drawPicture(Renderer& renderer, FrameSource& frames, const Moment& moment, const Quality& quality,
                    PixelFormat format);

// In 8 bits. A marked pixel is magenta where a channel is NaN, and cyan where one is infinite.
// `range` has the values that become black and white.
Picture pictureOfFloats(const Picture& floats, Alpha alpha, bool marksNan, std::array<float, 2> range = {0, 1});

// The least and the greatest finite colour value.
std::array<float, 2> rangeOfFloats(const Picture& floats);

}  // namespace kiln
