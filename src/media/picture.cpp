#include "media/picture.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "core/source_file.h"
#include "media/exr.h"
#include "media/png.h"
#include "media/still_reader.h"

namespace kiln {
namespace {

Picture readVolume(const std::filesystem::path& path) {
    struct Header {
        std::array<char, 4> signature;
        std::array<uint32_t, 3> sides;
        uint8_t channels;
        uint8_t layout;
        uint16_t format;
    } header = {};
    constexpr uint32_t maxSide = 512;
    const std::string bytes = readFile(path, size_t{1} << 30);
    std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
    const auto [width, height, depth] = header.sides;
    if (std::ranges::min(header.sides) == 0 || std::ranges::max(header.sides) > maxSide || header.format != 0 ||
        (header.channels != 1 && header.channels != 4) ||
        bytes.size() < sizeof header + size_t{width} * height * depth * header.channels) {
        fail("'{}' is not a volume in Shadertoy's 8-bit format, of at most {} texels on a side", path.string(),
             maxSide);
    }
    Picture volume({static_cast<int>(width), static_cast<int>(height)}, false, static_cast<int>(depth));
    for (size_t i = 0; i < volume.pixelCount(); ++i) {
        volume.set(i, {0, 0, 0, 1});
        std::memcpy(&volume.texels[i * 4], &bytes[sizeof header + i * header.channels], header.channels);
    }
    return volume;
}

struct Format {
    size_t offset = 0;
    std::string_view signature;
    Picture (*read)(const std::filesystem::path&) = nullptr;
};

const Format* formatOf(const std::filesystem::path& path) {
    using namespace std::string_view_literals;
    static constexpr std::array formats = {
        Format{1, "PNG", readPng},      Format{0, "\x76\x2F\x31\x01", readExr},
        Format{0, "BIN", readVolume},   Format{0, "\xFF\xD8\xFF", readJpeg},
        Format{8, "WEBP", readWebp},    Format{0, "BM", readBmp},
        Format{0, "II*\0"sv, readTiff}, Format{0, "MM\0*"sv, readTiff},
    };
    std::error_code error;
    if (std::filesystem::file_size(path, error) == 0) fail("cannot read '{}': it is empty", path.string());
    if (error) fail("cannot read '{}': {}", path.string(), error.message());
    std::string start(12, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file) fail("cannot read '{}': {}", path.string(), std::strerror(errno));
    file.read(start.data(), std::ssize(start));
    const auto* found = std::ranges::find_if(formats, [&](const Format& format) {
        return std::string_view(start).substr(format.offset).starts_with(format.signature);
    });
    return found == formats.end() ? nullptr : found;
}

}  // namespace

Picture::Picture(Size pictureSize, bool holdsFloats, int layers)
    : size(pictureSize), depth(layers), isFloat(holdsFloats), texels(rowBytes() * size.height * depth) {}

Color Picture::at(size_t index) const {
    Color color;
    if (isFloat) {
        std::memcpy(color.data(), &texels[index * sizeof(Color)], sizeof(Color));
    } else {
        for (size_t i = 0; i < 4; ++i) color[i] = static_cast<float>(texels[index * 4 + i]) / 255;
    }
    return color;
}

void Picture::set(size_t index, const Color& color) {
    if (isFloat) {
        std::memcpy(&texels[index * sizeof(Color)], color.data(), sizeof(Color));
        return;
    }
    for (size_t i = 0; i < 4; ++i) {
        texels[index * 4 + i] = static_cast<std::byte>(std::lrint(std::clamp(color[i], 0.0F, 1.0F) * 255));
    }
}

void checkPictureSize(Size size, const std::filesystem::path& path) {
    if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= maxPictureSide) return;
    fail("'{}' is {}x{}; a picture to read may be at most {} pixels on a side", path.string(), size.width, size.height,
         maxPictureSide);
}

bool isPictureFile(const std::filesystem::path& path) {
    return formatOf(path) != nullptr;
}

Picture readPicture(const std::filesystem::path& path) {
    const Format* format = formatOf(path);
    if (!format) fail("'{}' is not a PNG, JPEG, WebP, EXR, BMP or TIFF picture", path.string());
    return format->read(path);
}

Picture readCube(const std::filesystem::path& firstFace) {
    Picture cube = readPicture(firstFace);
    if (cube.size.width != cube.size.height) fail("'{}' is the face of a cube, and must be square", firstFace.string());
    for (; cube.depth < 6; ++cube.depth) {
        std::filesystem::path path = firstFace;
        path.replace_filename(fmt::format("{}_{}{}", path.stem().string(), cube.depth, path.extension().string()));
        const Picture face = readPicture(path);
        if (face.size != cube.size || face.isFloat != cube.isFloat) {
            fail("'{}' differs in size or depth from the cube's first face", path.string());
        }
        cube.texels.insert(cube.texels.end(), face.texels.begin(), face.texels.end());
    }
    return cube;
}

float linearFromSrgb(float value) {
    return value > 0.04045F ? std::pow((value + 0.055F) / 1.055F, 2.4F) : value / 12.92F;
}

float srgbFromLinear(float value) {
    return value > 0.0031308F ? 1.055F * std::pow(value, 1 / 2.4F) - 0.055F : value * 12.92F;
}

}  // namespace kiln
