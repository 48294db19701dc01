#include "media/still_reader.h"

#include "core/source_file.h"
#include "media/ffmpeg.h"
#include "media/orientation.h"
#include "media/tiff_tags.h"

namespace kiln {
namespace {

constexpr size_t maxFileBytes = size_t{2} << 30;

Picture decode(const std::filesystem::path& path, Arguments arguments) {
    arguments += {"-xerror", "-i", ffmpegPath(path), "-frames:v", "1"};
    const std::unique_ptr<Process> ffmpeg = startFfmpeg(arguments += frameOutput());
    std::optional<Picture> picture = readFrame(*ffmpeg, path);
    const std::string unreadable =
        fmt::format("'{}' is cut short, damaged, or a kind of picture that Kiln cannot read", path.string());
    ffmpeg->finish(unreadable);
    if (!picture) throw Error(unreadable);
    return std::move(*picture);
}

// After its header, the file is chunks: a name, a length with its low byte first, and data padded to an even length.
std::string_view exifOfWebp(std::string_view file) {
    for (size_t at = 12; at + 8 <= file.size();) {
        size_t length = 0;
        for (size_t i = 8; i-- > 4;) length = length << 8 | static_cast<unsigned char>(file[at + i]);
        if (file.substr(at, 4) == "EXIF") return file.substr(at + 8, length);
        at += 8 + length + length % 2;
    }
    return {};
}

}  // namespace

Picture readJpeg(const std::filesystem::path& path) {
    // Without "explode", a file that is cut short comes out partly grey.
    return decode(path, {"-f", "jpeg_pipe", "-err_detect", "explode"});
}

Picture readWebp(const std::filesystem::path& path) {
    Picture stored = decode(path, {"-f", "webp_pipe", "-err_detect", "explode", "-noautorotate"});
    return upright(std::move(stored), exifOfWebp(readFile(path, maxFileBytes)));
}

Picture readBmp(const std::filesystem::path& path) {
    return decode(path, {"-f", "bmp_pipe", "-err_detect", "explode"});
}

Picture readTiff(const std::filesystem::path& path) {
    const std::string file = readFile(path, maxFileBytes);
    // ffmpeg makes a blank picture of these, and reports nothing.
    constexpr int oldJpeg = 6;
    constexpr int jpeg = 7;
    if (const auto method = readTiffTag(file, TiffTag::Compression); method == oldJpeg || method == jpeg) {
        fail("'{}' is a TIFF with JPEG compression, which Kiln cannot read; save it with LZW or Deflate",
             path.string());
    }
    // "explode" would refuse every tag that ffmpeg has no use for.
    return upright(decode(path, {"-f", "tiff_pipe", "-noautorotate"}), file);
}

}  // namespace kiln
