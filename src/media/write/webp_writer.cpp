// libwebp's own animation encoder takes one frame at a time and keeps the whole file in memory. So frames are encoded
// as stills, and wrapped here as the WebP Container Specification says.

#include <webp/encode.h>

#include "core/diagnostic.h"
#include "core/interrupt.h"
#include "media/write/byte_order.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

PixelFormat webpPixelFormat(const Encoding& encoding) {
    return encoding.hasAlpha ? PixelFormat::Rgba8 : PixelFormat::Rgbx8;
}

// A whole file. Quality 100 is lossless.
std::string encodeWebp(std::span<const std::byte> pixels, Size size, int quality) {
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) fail("libwebp is not the version expected");
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> owner(&picture, WebPPictureFree);
    config.quality = static_cast<float>(quality);
    constexpr int losslessEffort = 2;
    if (quality == 100) WebPConfigLosslessPreset(&config, losslessEffort);
    picture.use_argb = config.lossless;
    picture.width = size.width;
    picture.height = size.height;

    std::string file;
    picture.custom_ptr = &file;
    picture.writer = [](const uint8_t* bytes, size_t count, const WebPPicture* of) {
        static_cast<std::string*>(of->custom_ptr)->append(reinterpret_cast<const char*>(bytes), count);
        return 1;
    };
    picture.progress_hook = [](int, const WebPPicture*) { return interrupted() ? 0 : 1; };
    if (WebPPictureImportRGBA(&picture, reinterpret_cast<const uint8_t*>(pixels.data()), size.width * 4) == 0 ||
        WebPEncode(&config, &picture) == 0) {
        throwIfInterrupted();
        fail("libwebp cannot encode a picture of {}x{} (its error {}); try a lower --quality, or PNG", size.width,
             size.height, static_cast<int>(picture.error_code));
    }
    return file;
}

class WebpWriter : public FrameSink {
public:
    WebpWriter(OutputFile& file, Size size, Encoding encoding)
        : file_(file), size_(size), encoding_(std::move(encoding)) {}

    PixelFormat format() const override { return webpPixelFormat(encoding_); }
    void write(std::span<const std::byte> rows) override { pixels_.insert(pixels_.end(), rows.begin(), rows.end()); }
    void finish() override { file_.write(encodeWebp(pixels_, size_, encoding_.quality)); }

private:
    OutputFile& file_;
    Size size_;
    Encoding encoding_;
    std::vector<std::byte> pixels_;
};

// `data` has an even length.
std::string riffChunk(const char* name, const std::string& data) {
    return name + littleEndian(data.size(), 4) + data;
}

class AnimatedWebp : public FrameCompressor {
public:
    AnimatedWebp(const std::filesystem::path& path, Size size, FrameRate rate, Encoding encoding)
        : file_(path), size_(size), rate_(rate), encoding_(std::move(encoding)) {
        constexpr int animationFlag = 0x02;
        constexpr int alphaFlag = 0x10;
        const std::string flags = littleEndian(animationFlag | (encoding_.hasAlpha ? alphaFlag : 0), 4);
        const std::string clearAndEndless(6, 0);
        file_.write(riffChunk("RIFF", ""));
        writeToRiff("WEBP" + riffChunk("VP8X", flags + sides()) + riffChunk("ANIM", clearAndEndless));
    }

    PixelFormat format() const override { return webpPixelFormat(encoding_); }

    std::string compress(const Frame& frame) override {
        constexpr size_t fileHeaderBytes = 12;
        constexpr size_t extendedHeaderBytes = 18;
        std::string chunks = encodeWebp(frame.pixels, size_, encoding_.quality).substr(fileHeaderBytes);
        if (chunks.starts_with("VP8X")) chunks.erase(0, extendedHeaderBytes);
        const std::string origin(6, 0);
        constexpr char notBlended = 0x02;
        const std::string milliseconds = littleEndian(rate_.ticksOf(frame.index, 1000), 3);
        return riffChunk("ANMF", origin + sides() + milliseconds + notBlended + chunks);
    }

    void append(const std::string& compressed) override { writeToRiff(compressed); }

    void finish() override {
        file_.writeAt(4, littleEndian(riffBytes_, 4));
        file_.commit();
    }

private:
    std::string sides() const { return littleEndian(size_.width - 1, 3) + littleEndian(size_.height - 1, 3); }

    void writeToRiff(const std::string& bytes) {
        constexpr size_t maxRiffBytes = UINT32_MAX - 9;
        riffBytes_ += bytes.size();
        if (riffBytes_ > maxRiffBytes)
            fail("'{}' would pass 4 GiB, the most that WebP allows", file_.destination().string());
        file_.write(bytes);
    }

    OutputFile file_;
    Size size_;
    FrameRate rate_;
    Encoding encoding_;
    size_t riffBytes_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> makeWebpWriter(OutputFile& file, Size size, const Encoding& encoding) {
    return std::make_unique<WebpWriter>(file, size, encoding);
}

std::unique_ptr<FrameCompressor> openAnimatedWebp(const std::filesystem::path& path, Size size, FrameRate rate,
                                                  const Encoding& encoding) {
    return std::make_unique<AnimatedWebp>(path, size, rate, encoding);
}

}  // namespace kiln
