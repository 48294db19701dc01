#include "studio/inspection.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "render/program_source.h"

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

std::optional<Picture> readBuffer(WorkQueue& queue, FrameSource& frames, const std::string& name) {
    auto* source = dynamic_cast<ProgramSource*>(&frames);
    if (!source || !findNamed(source->program().targets, name)) return std::nullopt;
    const ProgramTextures::Canvas& canvas = source->textures().canvas(name);
    const ImageLayout& layout = canvas.texture->layout();
    const std::shared_ptr<Buffer> download = queue.device().createBuffer(canvas.colors->size(), Memory::Download);
    queue.wait(queue.submit(CopyBuffer{canvas.colors, download, download->size()}));

    Picture picture({layout.width * layout.depth, layout.height}, true);
    const size_t faceRowBytes = layout.width * sizeof(Color);
    const std::byte* from = download->bytes().data();
    for (int face = 0; face < layout.depth; ++face) {
        for (int row = layout.height - 1; row >= 0; --row, from += faceRowBytes) {
            std::memcpy(&picture.texels[row * picture.rowBytes() + face * faceRowBytes], from, faceRowBytes);
        }
    }
    return picture;
}

Picture pictureOfFloats(const Picture& floats, Alpha alpha, bool marksNan) {
    Picture picture(floats.size, false);
    for (size_t i = 0; i < floats.pixelCount(); ++i) {
        const Color shaded = floats.at(i);
        Color color = shaded;
        if (alpha == Alpha::Ignored) color[3] = 1;
        if (alpha == Alpha::Premultiplied && color[3] > 0) {
            color = {color[0] / color[3], color[1] / color[3], color[2] / color[3], color[3]};
        }
        for (float& channel : color) channel = channel > 0 ? std::min(channel, 1.0F) : 0;
        if (marksNan && std::ranges::any_of(shaded, [](float value) { return std::isinf(value); }))
            color = {0, 1, 1, 1};
        if (marksNan && std::ranges::any_of(shaded, [](float value) { return std::isnan(value); }))
            color = {1, 0, 1, 1};
        picture.set(i, color);
    }
    return picture;
}

}  // namespace kiln
