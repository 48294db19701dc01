#include "media/read/picture_reader.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/source_file.h"
#include "core/text.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

using namespace std::string_view_literals;

StoredPicture readVolume(const std::filesystem::path& path) {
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
    return {std::move(volume)};
}

struct Signature {
    size_t offset = 0;
    std::string_view bytes;
};

struct PictureFormat {
    // The usual one first.
    std::string_view extensions;
    // A format with none is known by its extension.
    std::vector<Signature> signatures;
    std::function<StoredPicture(const std::filesystem::path&)> read;
};

const std::vector<PictureFormat>& pictureFormats() {
    const auto decodedBy = [](const char* decoder) {
        return [decoder](const std::filesystem::path& path) { return readWithFfmpeg(path, decoder); };
    };
    static const std::vector<PictureFormat> formats = {
        {".png .apng", {{0, "\x89PNG"}}, readPng},
        {".jpg .jpeg", {{0, "\xFF\xD8\xFF"}}, readJpeg},
        {".webp", {{8, "WEBP"}}, readWebp},
        {".tif .tiff", {{0, "II*\0"sv}, {0, "MM\0*"sv}, {0, "II+\0"sv}, {0, "MM\0+"sv}}, readTiff},
        {".heic .heif", {{4, "ftypheic"}, {4, "ftypheix"}, {4, "ftypmif1"}}, readHeif},
        {".avif", {{4, "ftypavif"}}, readHeif},
        {".exr", {{0, "\x76\x2F\x31\x01"}}, readExr},
        {".hdr", {{0, "#?RADIANCE"}, {0, "#?RGBE"}}, readRadiance},
        {".bin", {{0, "BIN"}}, readVolume},
        {".bmp", {{0, "BM"}}, decodedBy("bmp")},
        {".ppm .pgm .pbm .pam .pnm",
         {{0, "P1"}, {0, "P2"}, {0, "P3"}, {0, "P4"}, {0, "P5"}, {0, "P6"}, {0, "P7"}},
         decodedBy("pam")},
        {".qoi", {{0, "qoif"}}, decodedBy("qoi")},
        {".svg .svgz", {}, readSvg},
        {".tga", {}, decodedBy("targa")},
    };
    return formats;
}

std::string firstBytesOf(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::file_size(path, error) == 0) fail("cannot read '{}': it is empty", path.string());
    if (error) fail("cannot read '{}': {}", path.string(), error.message());
    std::string start(16, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file) fail("cannot read '{}': {}", path.string(), std::strerror(errno));
    file.read(start.data(), std::ssize(start));
    return start;
}

bool matches(std::string_view start, const Signature& signature) {
    return start.substr(signature.offset).starts_with(signature.bytes);
}

bool isAmong(std::string_view extensions, const std::filesystem::path& path) {
    return std::ranges::count(split(extensions, ' '), extensionOf(path)) > 0;
}

// Most are TIFF files whose first picture is a small preview.
bool isCameraRaw(const std::filesystem::path& path) {
    return isAmong(".dng .cr2 .cr3 .nef .arw .orf .raf .rw2 .pef .srw", path);
}

const PictureFormat* formatOf(const std::filesystem::path& path) {
    const std::string start = firstBytesOf(path);
    if (isCameraRaw(path)) failAsUnreadable(path);
    for (const PictureFormat& format : pictureFormats()) {
        if (std::ranges::any_of(format.signatures, [&](const Signature& one) { return matches(start, one); }))
            return &format;
        if (format.signatures.empty() && isAmong(format.extensions, path)) return &format;
    }
    return nullptr;
}

std::string describeUnreadable(const std::filesystem::path& path) {
    static constexpr auto known = std::to_array<std::pair<Signature, std::string_view>>({
        {{0, "\xFF\x0A"}, "a JPEG XL picture"},
        {{4, "JXL "}, "a JPEG XL picture"},
        {{4, "jP  "}, "a JPEG 2000 picture"},
        {{0, "8BPS"}, "a Photoshop file"},
        {{0, "gimp xcf"}, "a GIMP file"},
        {{0, "%PDF"}, "a PDF"},
        {{0, "DDS "}, "a DDS texture"},
        {{1, "KTX"}, "a KTX texture"},
        {{0, "PK\3\4"}, "a ZIP archive"},
        {{0, "#EXTM3U"}, "a playlist"},
    });
    if (isCameraRaw(path)) return "is a camera's raw file, which Kiln cannot read";
    const std::string start = firstBytesOf(path);
    for (const auto& [signature, name] : known) {
        if (matches(start, signature)) return fmt::format("is {}, which Kiln cannot read", name);
    }
    return "is not a picture, video or sound that Kiln can read, or it is damaged";
}

}  // namespace

bool isPictureFile(const std::filesystem::path& path) {
    return formatOf(path) != nullptr;
}

std::string pictureFormatOf(const std::filesystem::path& path) {
    const PictureFormat* format = formatOf(path);
    return format ? std::string(split(format->extensions, ' ').front()) : "";
}

bool hasPictureExtension(const std::filesystem::path& path) {
    return std::ranges::any_of(pictureFormats(),
                               [&](const PictureFormat& format) { return isAmong(format.extensions, path); });
}

Picture readPicture(const std::filesystem::path& path, ColorHandling colors) {
    const PictureFormat* format = formatOf(path);
    if (!format) fail("'{}' is not a still picture that Kiln can read, such as a PNG or a JPEG", path.string());
    return asShown(format->read(path), colors, path);
}

std::array<std::filesystem::path, 6> cubeFacesOf(const std::filesystem::path& firstFace) {
    const std::string stem = firstFace.stem().string();
    const auto facesNamed = [&](const std::string& start, const CubeFaceNames& endings) {
        std::array<std::filesystem::path, 6> faces;
        for (size_t i = 0; i < faces.size(); ++i)
            faces.at(i) =
                firstFace.parent_path() / (start + std::string(endings.at(i)) + firstFace.extension().string());
        return faces;
    };
    auto numbered = facesNamed(stem, {"", "_1", "_2", "_3", "_4", "_5"});
    std::error_code ignored;
    for (const CubeFaceNames& names : cubeFaceNames) {
        if (exists(numbered[1], ignored) || !stem.ends_with(names[0])) continue;
        auto faces = facesNamed(stem.substr(0, stem.size() - names[0].size()), names);
        if (exists(faces[1], ignored)) return faces;
    }
    return numbered;
}

Picture readCube(const std::filesystem::path& firstFace, ColorHandling colors) {
    Picture cube = readPicture(firstFace, colors);
    if (cube.size.width != cube.size.height) fail("'{}' is the face of a cube, and must be square", firstFace.string());
    for (; cube.depth < 6; ++cube.depth) {
        const std::filesystem::path path = cubeFacesOf(firstFace).at(cube.depth);
        const Picture face = readPicture(path, colors);
        if (face.size != cube.size || face.isFloat != cube.isFloat) {
            fail("'{}' differs in size or depth from the cube's first face", path.string());
        }
        cube.texels.insert(cube.texels.end(), face.texels.begin(), face.texels.end());
    }
    return cube;
}

void failAsUnreadable(const std::filesystem::path& path) {
    fail(
        "'{}' {}. Kiln reads pictures in PNG, JPEG, HEIC, AVIF, WebP, TIFF, SVG, EXR, Radiance, BMP, TGA, Netpbm and "
        "QOI; video in MP4, MOV, MKV, WebM, AVI, MPEG, GIF and Y4M; and sound in WAV, AIFF, MP3, AAC, FLAC and Ogg",
        path.string(), describeUnreadable(path));
}

}  // namespace kiln
