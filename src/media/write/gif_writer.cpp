// GIF89a. Each frame has a palette of its own: one for the whole clip would hold every frame in memory.

#include <algorithm>
#include <bit>
#include <optional>

#include "media/write/byte_order.h"
#include "media/write/gif_lzw.h"
#include "media/write/palette.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

std::string gifPair(int first, int second) {
    return littleEndian(first, 2) + littleEndian(second, 2);
}

std::string gifExtension(uint8_t label, const std::vector<std::string>& blocks) {
    std::string bytes = {'!', static_cast<char>(label)};
    for (const std::string& block : blocks) (bytes += static_cast<char>(block.size())) += block;
    return bytes += '\0';
}

std::string gifHeader(Size size) {
    constexpr uint8_t application = 0xFF;
    const std::string eightBitsAndNoTable = {0x70, 0, 0};
    const std::string loopForEver = {1, 0, 0};
    return "GIF89a" + gifPair(size.width, size.height) + eightBitsAndNoTable +
           gifExtension(application, {"NETSCAPE2.0", loopForEver});
}

std::string gifControl(int64_t hundredths, std::optional<size_t> transparentIndex) {
    constexpr uint8_t graphicControl = 0xF9;
    constexpr char kept = 1 << 2;
    constexpr char clearedAndTransparent = 2 << 2 | 1;
    return gifExtension(graphicControl, {(transparentIndex ? clearedAndTransparent : kept) +
                                         littleEndian(hundredths, 2) + littleEndian(transparentIndex.value_or(0), 1)});
}

std::string gifImage(int left, int top, Size size, const IndexedPicture& picture) {
    // A colour table's length is a power of two, with room here for the transparent index.
    const int bits = std::clamp(static_cast<int>(std::bit_width(picture.palette.size())), 2, 8);
    std::string table;
    for (const Rgba8& color : picture.palette) table.append(color.begin(), color.begin() + 3);
    table.resize(size_t{3} << bits);
    constexpr int hasTable = 0x80;
    return ',' + gifPair(left, top) + gifPair(size.width, size.height) + littleEndian(hasTable | (bits - 1), 1) +
           table + compressGifIndices(picture.indices, bits);
}

// The smallest rectangle that holds every difference between two frames, or one pixel if there is none.
PixelRegion changedRegion(const PixelRegion& frame, const Rgba8* previous) {
    const auto isSame = [](const Rgba8& a, const Rgba8& b) {
        return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b);
    };
    const int width = frame.size.width;
    int left = width;
    int right = 0;
    int top = frame.size.height;
    int bottom = 0;
    for (int y = 0; y < frame.size.height; ++y, previous += frame.stride) {
        const std::span<const Rgba8> row = frame.row(y);
        const auto first =
            static_cast<int>(std::mismatch(row.begin(), row.end(), previous, isSame).first - row.begin());
        if (first == width) continue;
        int end = width;
        while (isSame(row[end - 1], previous[end - 1])) --end;
        left = std::min(left, first);
        right = std::max(right, end);
        top = std::min(top, y);
        bottom = y + 1;
    }
    if (bottom == 0) return {frame.first, {1, 1}, frame.stride};
    return {&frame.row(top)[left], {right - left, bottom - top}, frame.stride};
}

class Gif : public FrameCompressor {
public:
    Gif(const std::filesystem::path& path, Size size, FrameRate rate, bool hasAlpha)
        : file_(path), size_(size), rate_(rate), hasAlpha_(hasAlpha) {
        file_.write(gifHeader(size));
    }

    PixelFormat format() const override { return hasAlpha_ ? PixelFormat::Rgba8 : PixelFormat::Rgbx8; }

    std::string compress(const Frame& frame) override {
        const PixelRegion whole = {reinterpret_cast<const Rgba8*>(frame.pixels.data()), size_,
                                   static_cast<size_t>(size_.width)};
        // A pixel can turn transparent only if the frame before was cleared away.
        const bool drawsOver = !hasAlpha_ && !frame.previous.empty();
        const PixelRegion region =
            drawsOver ? changedRegion(whole, reinterpret_cast<const Rgba8*>(frame.previous.data())) : whole;
        const IndexedPicture picture = quantize(region, hasAlpha_ ? 255 : 256);
        const auto offset = static_cast<int>(region.first - whole.first);
        return gifControl(rate_.ticksOf(frame.index, 100),
                          hasAlpha_ ? std::optional(picture.palette.size()) : std::nullopt) +
               gifImage(offset % size_.width, offset / size_.width, region.size, picture);
    }

    void append(const std::string& compressed) override { file_.write(compressed); }

    void finish() override {
        constexpr std::string_view trailer = ";";
        file_.write(trailer);
        file_.commit();
    }

private:
    OutputFile file_;
    Size size_;
    FrameRate rate_;
    bool hasAlpha_;
};

}  // namespace

std::unique_ptr<FrameCompressor> openGif(const std::filesystem::path& path, Size size, FrameRate rate,
                                         const Encoding& encoding) {
    return std::make_unique<Gif>(path, size, rate, encoding.wantsAlpha && encoding.hasAlpha);
}

}  // namespace kiln
