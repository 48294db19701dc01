#include "studio/inspection.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

class PictureSink : public FrameSink {
public:
    PictureSink(Picture& picture, PixelFormat format) : next_(picture.texels.data()), format_(format) {}

    PixelFormat format() const override { return format_; }
    void write(std::span<const std::byte> rows) override { next_ = std::ranges::copy(rows, next_).out; }
    void finish() override {}

private:
    std::byte* next_;
    PixelFormat format_;
};

}  // namespace

Picture drawPicture(Renderer& renderer, FrameSource& frames, const Moment& moment, const Quality& quality,
                    PixelFormat format) {
    Picture picture(moment.size, format == PixelFormat::RawFloat);
    PictureSink sink(picture, format);
    renderer.renderFrame(frames, moment, quality, sink);
    return picture;
}

Picture pictureOfFloats(const Picture& floats, Alpha alpha, bool marksNan, std::array<float, 2> range) {
    Picture picture(floats.size, false);
    for (size_t i = 0; i < floats.pixelCount(); ++i) {
        const Color shaded = floats.at(i);
        Color color = shaded;
        if (alpha == Alpha::Ignored) color[3] = 1;
        if (alpha == Alpha::Premultiplied && color[3] > 0) {
            color = {color[0] / color[3], color[1] / color[3], color[2] / color[3], color[3]};
        }
        for (float& channel : std::span(color).first(3)) channel = (channel - range[0]) / (range[1] - range[0]);
        for (float& channel : color) channel = channel > 0 ? std::min(channel, 1.0F) : 0;
        if (marksNan && std::ranges::any_of(shaded, [](float value) { return std::isinf(value); }))
            color = {0, 1, 1, 1};
        if (marksNan && std::ranges::any_of(shaded, [](float value) { return std::isnan(value); }))
            color = {1, 0, 1, 1};
        picture.set(i, color);
    }
    return picture;
}

std::array<float, 2> rangeOfFloats(const Picture& floats) {
    std::array<float, 2> range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < floats.pixelCount(); ++i) {
        const Color color = floats.at(i);
        for (const float channel : std::span(color).first(3)) {
            if (std::isfinite(channel)) range = {std::min(range[0], channel), std::max(range[1], channel)};
        }
    }
    return range[0] < range[1] ? range : std::array<float, 2>{0, 1};
}

}  // namespace kiln
