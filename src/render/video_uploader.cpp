#include "render/video_uploader.h"

#include "media/read/orientation.h"
#include "render/embedded.h"

namespace kiln {
namespace {

struct VideoBlock {
    using Ints = std::array<int32_t, 4>;
    using Floats = std::array<float, 4>;

    Ints start;
    Ints rowStride;
    Ints pixelStride;
    Floats scale;
    Floats shift;
    Ints lastSample;
    std::array<Floats, 3> rgbFromSamples;
    std::array<Floats, 3> srgbFromPrimaries;
    Ints placement;
    Size size;
    float alphaScale;
    VideoFormat::Transfer transfer;
    uint32_t isDeep;
    uint32_t isCommon;
    uint32_t writesFloats;
    uint32_t decodesSrgb;
    uint32_t premultiplies;
    std::array<uint32_t, 3> padding;
};

void describeSamples(const VideoStream& stream, const VideoFormat& format, VideoBlock& block) {
    for (size_t i = 0; i < format.channels.size(); ++i) {
        block.start.at(i) = static_cast<int32_t>(format.channels[i].start);
        block.rowStride.at(i) = format.channels[i].rowStride;
        block.pixelStride.at(i) = format.channels[i].pixelStride;
    }
    const Size stored = stream.storedSize;
    const Size chroma = format.channels[1].size;
    block.size = stream.squareSize();
    block.lastSample = {stored.width - 1, stored.height - 1, chroma.width - 1, chroma.height - 1};
    const std::array scales = {1.0 * stored.width / block.size.width, 1.0 * stored.height / block.size.height};
    const std::array steps = {format.chromaStep.width, format.chromaStep.height};
    for (size_t axis = 0; axis < 2; ++axis) {
        const double shift = (scales[axis] - 1) / 2;
        block.scale[axis] = static_cast<float>(scales[axis]);
        block.shift[axis] = static_cast<float>(shift);
        block.scale[2 + axis] = static_cast<float>(scales[axis] / steps[axis]);
        block.shift[2 + axis] = static_cast<float>((shift - format.chromaSite[axis]) / steps[axis]);
    }
    block.isDeep = format.bits > 8;
    block.isCommon = format.bits == 8 && block.size == stored && format.chromaStep.width == 2 && stored.width % 8 == 0;
}

void describeColors(const VideoFormat& format, VideoBlock& block) {
    for (size_t row = 0; row < 3; ++row) {
        double constant = 0;
        for (size_t column = 0; column < 3; ++column) {
            block.rgbFromSamples[row][column] = static_cast<float>(format.rgbFromSamples[row][column]);
            block.srgbFromPrimaries[row][column] = static_cast<float>(format.srgbFromPrimaries[row][column]);
            constant -= format.rgbFromSamples[row][column] * format.black[column];
        }
        block.rgbFromSamples[row][3] = static_cast<float>(constant);
    }
    block.alphaScale = format.channels.size() == 4 ? 1 / static_cast<float>((1 << format.bits) - 1) : 0;
    block.transfer = format.transfer;
}

std::span<const uint32_t> decodingKernel(Math math) {
    if (math != Math::Portable) return embedded::decode_video_comp;
    static const Spirv portable = withPortableMath(embedded::portable_decode_video_comp);
    return portable;
}

}  // namespace

VideoUploader::VideoUploader(const MediaInfo& info, ColorHandling colors, const TextureUse& use, Math math)
    : math_(math), reader_(info, colors) {
    VideoBlock block = {};
    describeSamples(reader_.stream(), reader_.format(), block);
    describeColors(reader_.format(), block);
    const Placement placement = placementOf(block.size, reader_.stream().orientation, use.bottomRowFirst);
    block.placement = {static_cast<int32_t>(placement.first), static_cast<int32_t>(placement.alongRow),
                       static_cast<int32_t>(placement.alongColumn)};
    block.decodesSrgb = use.decodeSrgb;
    block.premultiplies = use.premultiply && block.alphaScale > 0;
    // Eight bits would not hold these.
    block.writesFloats = block.isDeep | block.decodesSrgb | block.premultiplies;
    conversion_ = uniformBytes(block);
    layout_ = {TextureShape::Flat, block.writesFloats != 0 ? TexelFormat::RgbaFloat : TexelFormat::Rgba8,
               placement.shown.width, placement.shown.height};
}

void VideoUploader::advanceTo(WorkQueue& queue, double seconds, DeviceTexture& texture) {
    Device& device = queue.device();
    const size_t bytes = divideRoundingUp<size_t>(reader_.format().frameBytes(), 4) * 4;
    const auto readAhead = [&] {
        next_ = staging_.take(queue, bytes);
        reader_.readAheadInto(next_->bytes());
    };
    if (!next_) {
        texels_ = device.createBuffer(texture.byteCount(), Memory::Device);
        // The kernel reads each word several times, which across a GPU's bus would be slow.
        if (device.info().isGpu) onDevice_ = device.createBuffer(bytes, Memory::Device);
        readAhead();
    }
    if (!reader_.advanceTo(seconds)) return;
    const std::shared_ptr<Buffer> frame = next_;
    readAhead();

    if (onDevice_) queue.add(CopyBuffer{frame, onDevice_, bytes});
    constexpr int pixelsInGroup = 4 * 64;
    const Size size = reader_.stream().squareSize();
    queue.add(Dispatch{
        queue.kernel(decodingKernel(math_)),
        {{0, conversion_}, {1, onDevice_ ? onDevice_ : frame}, {2, texels_}, {3, texels_}},
        {static_cast<uint32_t>(divideRoundingUp(size.width, pixelsInGroup)), static_cast<uint32_t>(size.height), 1}});
    texture.fillFrom(queue, texels_);
}

}  // namespace kiln
