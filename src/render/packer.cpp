#include "render/packer.h"

#include <cstring>

#include "render/embedded.h"

namespace kiln {
namespace {

struct BandBlock {
    std::array<int32_t, 2> size;
    int32_t pictureRow;
    int32_t outputRow;
    std::array<uint32_t, 4> planeStart;
    std::array<uint32_t, 4> planeStride;
    PixelFormat format;
    uint32_t meaning;
    float dither;
    uint32_t frame;
};

// As in color.glsl.
constexpr uint32_t linearSum = 3;

}  // namespace

Packer::Packer(PixelFormat format, Size size, std::optional<Alpha> alpha, bool dither)
    : format_(format), size_(size), alpha_(alpha), dither_(dither), planes_(planesOf(format, size)) {}

// Kernels write whole words, and the 4:2:0 ones write two of luma or alpha at once.
size_t Packer::strideOf(size_t plane) const {
    const bool halvesChroma = isPlanar() && format_ != PixelFormat::Yuva444;
    const size_t unit = halvesChroma && (plane == 0 || plane == 3) ? 8 : 4;
    return divideRoundingUp(planes_[plane].rowBytes, unit) * unit;
}

size_t Packer::bytesFor(int rows) const {
    if (!isPlanar()) return strideOf(0) * rows;
    size_t bytes = 0;
    for (size_t i = 0; i < planes_.size(); ++i) bytes += strideOf(i) * planes_[i].rows;
    return bytes;
}

void Packer::pack(WorkQueue& queue, const std::shared_ptr<Buffer>& colors, Band band, int64_t frame,
                  const std::shared_ptr<Buffer>& output) const {
    BandBlock block{.size = {size_.width, band.rows},
                    .pictureRow = band.firstRow,
                    .outputRow = isPlanar() ? band.firstRow : 0,
                    .format = holdsLight(format_) ? PixelFormat::LinearFloat : format_,
                    .meaning = alpha_ ? static_cast<uint32_t>(*alpha_) : linearSum,
                    .dither = dither_ ? 1.0F : 0.0F,
                    .frame = static_cast<uint32_t>(frame)};
    uint32_t start = 0;
    for (size_t i = 0; i < planes_.size(); ++i) {
        block.planeStart.at(i) = start;
        block.planeStride.at(i) = strideOf(i) / 4;
        start += block.planeStride.at(i) * planes_[i].rows;
    }

    std::span<const uint32_t> kernel = embedded::pack_rgba_comp;
    Size perInvocation = {1, 1};
    if (holdsLight(format_)) {
        // Floats show the last bit of the curve that makes them linear, in which drivers differ.
        static const Spirv portable = withPortableMath(embedded::portable_pack_rgba_comp);
        kernel = portable;
    } else if (format_ == PixelFormat::Yuv420) {
        kernel = embedded::pack_yuv420_comp;
        perInvocation = {2, 2};
    } else if (format_ == PixelFormat::Yuva444) {
        kernel = embedded::pack_yuva444_comp;
        perInvocation = {2, 1};
    } else if (isPlanar()) {
        kernel = embedded::pack_wide420_comp;
        perInvocation = {format_ == PixelFormat::Yuva420 ? 8 : 4, 2};
    }
    queue.add(Dispatch{queue.kernel(kernel),
                       {{0, uniformBytes(block)}, {1, colors}, {2, output}},
                       {static_cast<uint32_t>(divideRoundingUp(size_.width, perInvocation.width * 64)),
                        static_cast<uint32_t>(divideRoundingUp(band.rows, perInvocation.height)), 1}});
}

void Packer::packGuide(WorkQueue& queue, const std::shared_ptr<Buffer>& colors, Band band, size_t guide,
                       const std::shared_ptr<Buffer>& output) const {
    const BandBlock block{.size = {size_.width, band.rows},
                          .planeStart = {static_cast<uint32_t>((guide + 1) * size_.width * 4)},
                          .planeStride = {static_cast<uint32_t>(strideOf(0) / 4)},
                          .format = PixelFormat::RawFloat};
    queue.add(
        Dispatch{queue.kernel(embedded::pack_rgba_comp),
                 {{0, uniformBytes(block)}, {1, colors}, {2, output}},
                 {static_cast<uint32_t>(divideRoundingUp(size_.width, 64)), static_cast<uint32_t>(band.rows), 1}});
}

std::span<const std::byte> Packer::tightened(std::span<std::byte> bytes) const {
    if (!isPlanar()) return bytes;
    size_t from = 0;
    size_t to = 0;
    for (size_t i = 0; i < planes_.size(); ++i) {
        const size_t stride = strideOf(i);
        for (int row = 0; row < planes_[i].rows; ++row, from += stride, to += planes_[i].rowBytes) {
            if (from != to) std::memmove(&bytes[to], &bytes[from], planes_[i].rowBytes);
        }
    }
    return bytes.first(to);
}

}  // namespace kiln
