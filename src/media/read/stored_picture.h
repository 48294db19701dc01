// What the readers of each format have in common.
#pragma once

#include <span>
#include <string>

#include "media/read/picture_reader.h"

namespace kiln {

inline constexpr size_t maxPictureFileBytes = size_t{2} << 30;

// A picture as its file holds it. Grey is spread over three channels.
struct StoredPicture {
    enum class Space {
        // Those of the profile, or without one sRGB.
        Rgb,
        // With the primaries of sRGB, unless there is a profile.
        LinearRgb,
        // Amounts of ink, with black in the fourth channel.
        Cmyk,
    };

    Picture picture;
    Space space = Space::Rgb;
    bool isPremultiplied = false;
    // ICC, or empty.
    std::string profile;
    // As EXIF numbers them, from 1 to 8.
    int orientation = 1;
};

StoredPicture readPng(const std::filesystem::path& path);
StoredPicture readJpeg(const std::filesystem::path& path);
StoredPicture readWebp(const std::filesystem::path& path);
StoredPicture readTiff(const std::filesystem::path& path);
// HEIC and AVIF.
StoredPicture readHeif(const std::filesystem::path& path);
StoredPicture readSvg(const std::filesystem::path& path);
StoredPicture readExr(const std::filesystem::path& path);
StoredPicture readRadiance(const std::filesystem::path& path);
// For formats that hold nothing but pixels. `decoder` is ffmpeg's name for it.
StoredPicture readWithFfmpeg(const std::filesystem::path& path, const std::string& decoder);

bool isAnimatedPng(const std::filesystem::path& path);
bool isAnimatedWebp(const std::filesystem::path& path);

// `path` is for messages.
Picture asShown(StoredPicture stored, ColorHandling colors, const std::filesystem::path& path);
void convertToSrgb(StoredPicture& stored, const std::filesystem::path& path);
// A profile with sRGB's curve. The x and y of red, green, blue and white follow each other.
std::string profileWithPrimaries(const std::array<float, 8>& chromaticities);

int orientationInExif(std::string_view block);
Picture upright(Picture stored, int orientation);

// For a float picture whose memory begins with 16-bit RGBA in the host's byte order, of which `top` stands for 1.
void widenToFloats(Picture& picture, int top = 65535);

[[noreturn]] void failAsDamaged(const std::filesystem::path& path, std::string_view format);

}  // namespace kiln
