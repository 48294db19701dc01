#include "media/png.h"

#include <png.h>

#include <cstring>

#include "core/source_file.h"
#include "media/orientation.h"

namespace kiln {
namespace {

void ignoreWarning(png_structp, png_const_charp) {}

class PngReader {
public:
    explicit PngReader(const std::filesystem::path& path)
        : path_(path),
          bytes_(readFile(path, size_t{2} << 30)),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, onError, ignoreWarning)),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, this, onRead);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Picture read() {
        png_read_info(png_, info_);
        const Size size = {static_cast<int>(png_get_image_width(png_, info_)),
                           static_cast<int>(png_get_image_height(png_, info_))};
        checkPictureSize(size, path_);
        const bool isDeep = png_get_bit_depth(png_, info_) == 16;
        png_set_expand(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
        png_set_swap(png_);
        png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);

        Picture picture(size, isDeep);
        const size_t rowBytes = png_get_rowbytes(png_, info_);
        std::vector<png_bytep> rows(size.height);
        for (size_t y = 0; y < rows.size(); ++y) rows[y] = reinterpret_cast<png_bytep>(&picture.texels[y * rowBytes]);
        png_read_image(png_, rows.data());
        if (isDeep) widenInPlace(picture);
        return upright(std::move(picture), exif());
    }

private:
    std::string_view exif() const {
        png_uint_32 length = 0;
        png_bytep block = nullptr;
        png_get_eXIf_1(png_, info_, &length, &block);
        return {reinterpret_cast<const char*>(block), length};
    }

    // From the end, so that no 16-bit pixel is overwritten before it is read.
    static void widenInPlace(Picture& picture) {
        for (size_t i = picture.pixelCount(); i-- > 0;) {
            std::array<uint16_t, 4> channels{};
            std::memcpy(channels.data(), &picture.texels[i * sizeof channels], sizeof channels);
            Color color;
            for (size_t c = 0; c < 4; ++c) color[c] = static_cast<float>(channels[c]) / 65535;
            picture.set(i, color);
        }
    }

    static void onError(png_structp png, png_const_charp message) {
        fail("'{}' is a damaged PNG: {}", static_cast<PngReader*>(png_get_error_ptr(png))->path_.string(), message);
    }

    static void onRead(png_structp png, png_bytep data, size_t count) {
        auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
        if (self.bytes_.copy(reinterpret_cast<char*>(data), count, self.position_) < count)
            png_error(png, "it ends early");
        self.position_ += count;
    }

    std::filesystem::path path_;
    std::string bytes_;
    size_t position_ = 0;
    png_structp png_;
    png_infop info_;
};

class PngWriter : public FrameSink {
public:
    PngWriter(OutputFile& file, int bitDepth)
        : bitDepth_(bitDepth),
          png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, &file, onError, ignoreWarning)),
          info_(png_create_info_struct(png_)) {
        png_set_write_fn(png_, &file, onWrite, [](png_structp) {});
    }
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() override { png_destroy_write_struct(&png_, &info_); }

    void begin(Size size, bool hasAlpha) {
        rowBytes_ = planesOf(format(), size).front().rowBytes;
        png_set_IHDR(png_, info_, size.width, size.height, bitDepth_,
                     hasAlpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
        // Trying every filter at zlib's default level takes several times as long as shading does.
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        png_set_compression_level(png_, 3);
        png_set_compression_buffer_size(png_, 1 << 18);
        png_write_info(png_, info_);
        png_set_swap(png_);
        if (!hasAlpha) png_set_filler(png_, 0, PNG_FILLER_AFTER);
    }

    PixelFormat format() const override { return bitDepth_ == 16 ? PixelFormat::Rgba16 : PixelFormat::Rgba8; }

    void write(std::span<const std::byte> rows) override {
        for (size_t at = 0; at < rows.size(); at += rowBytes_) {
            png_write_row(png_, reinterpret_cast<png_const_bytep>(&rows[at]));
        }
    }

    void finish() override { png_write_end(png_, nullptr); }

private:
    static void onError(png_structp png, png_const_charp message) {
        fail("cannot write '{}': {}", static_cast<OutputFile*>(png_get_error_ptr(png))->destination().string(),
             message);
    }

    static void onWrite(png_structp png, png_bytep data, size_t count) {
        static_cast<OutputFile*>(png_get_io_ptr(png))->write(std::as_bytes(std::span(data, count)));
    }

    int bitDepth_;
    size_t rowBytes_ = 0;
    png_structp png_;
    png_infop info_;
};

}  // namespace

Picture readPng(const std::filesystem::path& path) {
    return PngReader(path).read();
}

std::unique_ptr<FrameSink> makePngWriter(OutputFile& file, Size size, int bitDepth, bool hasAlpha) {
    auto writer = std::make_unique<PngWriter>(file, bitDepth);
    writer->begin(size, hasAlpha);
    return writer;
}

}  // namespace kiln
