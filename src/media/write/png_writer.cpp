// PNG and animated PNG, as the third edition of the specification gives them. libpng writes no animations, and
// compresses only with zlib.

#include <isa-l/crc.h>

#include <algorithm>

#include "media/write/byte_order.h"
#include "media/write/deflater.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

std::string pngChunk(std::string_view type, std::string_view data) {
    std::string chunk = bigEndian(data.size(), 4).append(type).append(data);
    const auto* checked = reinterpret_cast<const unsigned char*>(&chunk[4]);
    return chunk += bigEndian(crc32_gzip_refl(0, checked, chunk.size() - 4), 4);
}

std::string pngHeader(Size size, const Encoding& encoding) {
    constexpr char rgb = 2;
    constexpr char rgba = 6;
    const std::string form = {static_cast<char>(encoding.bitDepth), encoding.hasAlpha ? rgba : rgb, 0, 0, 0};
    const std::string perceptualIntent(1, 0);
    return "\x89PNG\r\n\x1a\n" + pngChunk("IHDR", bigEndian(size.width, 4) + bigEndian(size.height, 4) + form) +
           pngChunk("sRGB", perceptualIntent);
}

PixelFormat pngPixelFormat(const Encoding& encoding) {
    return encoding.bitDepth == 16 ? PixelFormat::Rgba16 : PixelFormat::Rgba8;
}

// Turns rows into image data. Each is stored as its difference from the one above: trying every filter would take
// longer than compressing does.
class PngRows {
public:
    PngRows(Size size, const Encoding& encoding)
        : rowsLeft_(size.height),
          sampleBytes_(encoding.bitDepth / 8),
          hasAlpha_(encoding.hasAlpha),
          above_(size.width * sampleBytes_ * 4),
          difference_(above_.size()),
          filtered_(1 + size.width * sampleBytes_ * (hasAlpha_ ? 4 : 3)) {
        constexpr uint8_t upFilter = 2;
        filtered_[0] = upFilter;
    }

    void compress(std::span<const std::byte> rows, std::string& output) {
        const size_t rowBytes = above_.size();
        const uint8_t* above = above_.data();
        for (size_t at = 0; at < rows.size(); at += rowBytes) {
            const auto* row = reinterpret_cast<const uint8_t*>(&rows[at]);
            std::transform(row, row + rowBytes, std::exchange(above, row), difference_.data(), std::minus<>());
            arrangeSamples();
            deflater_.compress(filtered_, --rowsLeft_ == 0, output);
        }
        std::copy_n(above, rowBytes, above_.data());
    }

private:
    // Drops an unwanted alpha, and puts the high byte first.
    void arrangeSamples() {
        uint8_t* to = &filtered_[1];
        const std::span<const uint8_t> from = difference_;
        if (sampleBytes_ == 2) {
            const size_t keptBytes = hasAlpha_ ? 8 : 6;
            for (size_t at = 0; at < from.size(); at += 8) {
                for (size_t byte = 0; byte < keptBytes; ++byte) *to++ = from[at + (byte ^ 1)];
            }
        } else if (hasAlpha_) {
            std::ranges::copy(from, to);
        } else {
            for (size_t at = 0; at < from.size(); at += 4) to = std::copy_n(&from[at], 3, to);
        }
    }

    int rowsLeft_;
    size_t sampleBytes_;
    bool hasAlpha_;
    std::vector<uint8_t> above_;
    std::vector<uint8_t> difference_;
    std::vector<uint8_t> filtered_;
    Deflater deflater_;
};

class PngWriter : public FrameSink {
public:
    PngWriter(OutputFile& file, Size size, const Encoding& encoding)
        : file_(file),
          format_(pngPixelFormat(encoding)),
          bandBytes_(bytesOfFrame(format_, {size.width, 128})),
          rows_(size, encoding) {
        file_.write(pngHeader(size, encoding));
    }

    PixelFormat format() const override { return format_; }

    void write(std::span<const std::byte> rows) override {
        constexpr size_t chunkBytes = size_t{1} << 20;
        for (size_t at = 0; at < rows.size(); at += bandBytes_) {
            rows_.compress(rows.subspan(at, std::min(bandBytes_, rows.size() - at)), data_);
            // Chunks have one length, so that the file is the same however its rows arrive.
            for (; data_.size() > chunkBytes; data_.erase(0, chunkBytes)) {
                file_.write(pngChunk("IDAT", std::string_view(data_).substr(0, chunkBytes)));
            }
        }
    }

    void finish() override { file_.write(pngChunk("IDAT", data_) + pngChunk("IEND", "")); }

private:
    OutputFile& file_;
    PixelFormat format_;
    size_t bandBytes_;
    PngRows rows_;
    std::string data_;
};

class AnimatedPng : public FrameCompressor {
public:
    AnimatedPng(const std::filesystem::path& path, Size size, FrameRate rate, Encoding encoding)
        : file_(path), size_(size), rate_(rate), encoding_(std::move(encoding)) {
        file_.write(pngHeader(size_, encoding_) + animationControl());
    }

    PixelFormat format() const override { return pngPixelFormat(encoding_); }

    std::string compress(const Frame& frame) override {
        // One sequence numbers both kinds of chunk, but for the first frame's data, which is also the still picture.
        const bool isFirst = frame.index == 0;
        std::string data = isFirst ? "" : bigEndian(2 * frame.index, 4);
        PngRows(size_, encoding_).compress(frame.pixels, data);
        const std::string origin(8, 0);
        const std::string keptAndNotBlended(2, 0);
        return pngChunk("fcTL", bigEndian(isFirst ? 0 : 2 * frame.index - 1, 4) + bigEndian(size_.width, 4) +
                                    bigEndian(size_.height, 4) + origin + delayOf(frame.index) + keptAndNotBlended) +
               pngChunk(isFirst ? "IDAT" : "fdAT", data);
    }

    void append(const std::string& compressed) override {
        file_.write(compressed);
        ++frameCount_;
    }

    void finish() override {
        file_.write(pngChunk("IEND", ""));
        file_.writeAt(pngHeader(size_, encoding_).size(), animationControl());
        file_.commit();
    }

private:
    std::string animationControl() const { return pngChunk("acTL", bigEndian(frameCount_, 4) + bigEndian(0, 4)); }

    // A fraction of two 16-bit numbers.
    std::string delayOf(int64_t frame) const {
        const bool fits = std::max(rate_.numerator, rate_.denominator) <= UINT16_MAX;
        const int64_t ticksPerSecond = fits ? rate_.numerator : rate_.perSecond() >= 1 ? 60000 : 600;
        return bigEndian(rate_.ticksOf(frame, ticksPerSecond), 2) + bigEndian(ticksPerSecond, 2);
    }

    OutputFile file_;
    Size size_;
    FrameRate rate_;
    Encoding encoding_;
    int64_t frameCount_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> makePngWriter(OutputFile& file, Size size, const Encoding& encoding) {
    return std::make_unique<PngWriter>(file, size, encoding);
}

std::unique_ptr<FrameCompressor> openAnimatedPng(const std::filesystem::path& path, Size size, FrameRate rate,
                                                 const Encoding& encoding) {
    return std::make_unique<AnimatedPng>(path, size, rate, encoding);
}

}  // namespace kiln
