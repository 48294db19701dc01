#include "core/text.h"
#include "media/ffmpeg.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

// A PAM picture states its own size and depth.
std::optional<Picture> readPam(const Descriptor& stream, const std::filesystem::path& path) {
    std::string header;
    while (!header.ends_with("ENDHDR\n")) {
        std::byte letter{};
        if (stream.read({&letter, 1}) == 0) return std::nullopt;
        header += static_cast<char>(letter);
    }
    const auto field = [&](std::string_view name) {
        std::string_view rest = std::string_view(header).substr(header.find(name) + name.size());
        return static_cast<int>(parseNumber(rest.substr(0, rest.find('\n'))).value_or(0));
    };
    const Size size = {field("WIDTH "), field("HEIGHT ")};
    checkPictureSize(size, path);
    Picture picture(size, field("MAXVAL ") > 255);
    const std::span<std::byte> samples = std::span(picture.texels).first(size.area() * (picture.isFloat ? 8 : 4));
    if (stream.read(samples) < samples.size()) return std::nullopt;
    if (!picture.isFloat) return picture;
    for (size_t at = 0; at < samples.size(); at += 2) std::swap(samples[at], samples[at + 1]);
    widenToFloats(picture);
    return picture;
}

}  // namespace

StoredPicture readWithFfmpeg(const std::filesystem::path& path, const std::string& decoder) {
    Arguments arguments = {"-xerror", "-err_detect", "explode", "-f", "image2", "-pattern_type", "none"};
    arguments += {"-c:v", decoder, "-i", ffmpegPath(path), "-sws_flags", "accurate_rnd+full_chroma_int"};
    const std::unique_ptr<Process> ffmpeg =
        startFfmpeg(arguments += {"-vf", "format=rgba|rgba64be", "-c:v", "pam", "-f", "image2pipe", "pipe:"});
    std::optional<Picture> picture = readPam(ffmpeg->output(), path);
    if (!ffmpeg->succeeds() || !picture) failAsDamaged(path, "picture");
    return {std::move(*picture)};
}

}  // namespace kiln
