#include <tiffio.h>

#include <algorithm>
#include <memory>

#include "media/read/stored_picture.h"

namespace kiln {
namespace {

class TiffReader {
public:
    explicit TiffReader(std::filesystem::path path) : path_(std::move(path)), tiff_(nullptr, TIFFClose) {
        // The library would print its complaints.
        [[maybe_unused]] static const std::array formerHandlers = {TIFFSetErrorHandler(nullptr),
                                                                   TIFFSetWarningHandler(nullptr)};
        tiff_.reset(TIFFOpen(path_.c_str(), "rm"));
        check(tiff_ != nullptr);
    }

    StoredPicture read() {
        const Size size = {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)};
        checkPictureSize(size, path_);
        bits_ = field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const auto sampleFormat = field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const auto photometric = field<uint16_t>(TIFFTAG_PHOTOMETRIC);
        colorChannels_ = photometric == PHOTOMETRIC_SEPARATED ? 4 : photometric == PHOTOMETRIC_RGB ? 3 : 1;
        const bool isFloat = sampleFormat == SAMPLEFORMAT_IEEEFP && bits_ == 32;
        check(isFloat || sampleFormat == SAMPLEFORMAT_UINT);

        StoredPicture stored{.profile = profile(), .orientation = field<uint16_t>(TIFFTAG_ORIENTATION)};
        const bool isPlain =
            (colorChannels_ > 1 || photometric == PHOTOMETRIC_MINISBLACK) && (isFloat || bits_ == 8 || bits_ == 16);
        stored.picture = {size, isPlain && bits_ > 8};
        if (!isPlain) {
            // The library converts palettes, YCbCr and the rest to 8 bits. Asked for the file's orientation, it flips
            // nothing.
            check(TIFFReadRGBAImageOriented(tiff_.get(), size.width, size.height,
                                            reinterpret_cast<uint32_t*>(stored.picture.texels.data()),
                                            stored.orientation, 1) != 0);
            stored.isPremultiplied = true;
            return stored;
        }
        const int extra = firstExtraSample();
        hasAlpha_ = colorChannels_ < 4 && (extra == EXTRASAMPLE_ASSOCALPHA || extra == EXTRASAMPLE_UNASSALPHA);
        stored.isPremultiplied = hasAlpha_ && extra == EXTRASAMPLE_ASSOCALPHA;
        if (isFloat) stored.space = StoredPicture::Space::LinearRgb;
        if (colorChannels_ == 4) stored.space = StoredPicture::Space::Cmyk;
        readBlocks(stored.picture);
        return stored;
    }

private:
    void check(bool isFine) const {
        if (!isFine) failAsDamaged(path_, "TIFF");
    }

    template <typename Value>
    Value field(uint32_t tag) const {
        Value value = 0;
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    int side(uint32_t tag) const { return static_cast<int>(std::min<uint32_t>(field<uint32_t>(tag), INT32_MAX)); }

    std::string profile() const {
        uint32_t length = 0;
        const char* bytes = nullptr;
        return TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &length, &bytes) != 0 ? std::string(bytes, length) : "";
    }

    int firstExtraSample() const {
        uint16_t count = 0;
        const uint16_t* kinds = nullptr;
        TIFFGetFieldDefaulted(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    }

    float sampleAt(const std::byte* at) const {
        if (bits_ == 8) return static_cast<float>(*at) / 255;
        if (bits_ == 16) return static_cast<float>(*reinterpret_cast<const uint16_t*>(at)) / 65535;
        return *reinterpret_cast<const float*>(at);
    }

    // `samples` begins with the channel `first`, and has `count` of them.
    void store(Picture& picture, size_t pixel, const std::byte* samples, int first, int count) const {
        Color color = first == 0 ? Color{0, 0, 0, 1} : picture.at(pixel);
        for (int channel = first; channel < std::min(first + count, colorChannels_ + (hasAlpha_ ? 1 : 0)); ++channel) {
            color.at(channel < colorChannels_ ? channel : 3) = sampleAt(samples + (channel - first) * bits_ / 8);
        }
        if (colorChannels_ == 1) color[1] = color[2] = color[0];
        picture.set(pixel, color);
    }

    // A strip is read as a tile that is as wide as the picture.
    void readBlocks(Picture& picture) const {
        TIFF* tiff = tiff_.get();
        const auto [width, height] = picture.size;
        const bool isTiled = TIFFIsTiled(tiff) != 0;
        const Size block = isTiled ? Size{side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH)}
                                   : Size{width, std::min(side(TIFFTAG_ROWSPERSTRIP), height)};
        const int channels = field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        constexpr int maxChannels = 16;
        check(channels >= colorChannels_ && channels <= maxChannels);
        checkPictureSize(block, path_);
        const int together = field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : channels;
        const size_t pixelBytes = together * bits_ / 8;
        std::vector<std::byte> bytes(block.area() * pixelBytes);
        const auto readBlock = [&](int left, int top, int plane) {
            const tmsize_t count = isTiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane),
                                                                 bytes.data(), std::ssize(bytes))
                                           : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                                  bytes.data(), std::ssize(bytes));
            const Size used = {std::min(block.width, width - left), std::min(block.height, height - top)};
            check(count >= static_cast<tmsize_t>(pixelBytes * block.width * used.height));
            for (size_t y = 0; y < static_cast<size_t>(used.height); ++y) {
                for (size_t x = 0; x < static_cast<size_t>(used.width); ++x) {
                    store(picture, (top + y) * width + left + x, &bytes[(y * block.width + x) * pixelBytes], plane,
                          together);
                }
            }
        };
        for (int plane = 0; plane < channels; plane += together) {
            for (int top = 0; top < height; top += block.height) {
                for (int left = 0; left < width; left += block.width) readBlock(left, top, plane);
            }
        }
    }

    std::filesystem::path path_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_;
    int bits_ = 8;
    int colorChannels_ = 3;
    bool hasAlpha_ = false;
};

}  // namespace

StoredPicture readTiff(const std::filesystem::path& path) {
    return TiffReader(path).read();
}

}  // namespace kiln
