#include "media/write/codecs.h"

#include <algorithm>

#include "core/named.h"
#include "core/source_file.h"
#include "core/text.h"

namespace kiln {
namespace {

const std::vector<Codec>& codecs() {
    static const std::vector<Codec> all = {
        {.name = "h264",
         .encoder = "libx264",
         .needsEvenSize = true,
         .usualCrf = "17",
         .usualPreset = "veryfast",
         .maxCrf = 51,
         .containers = ".mp4 .mov .mkv",
         .coresPerEncoder = 2,
         .keyInterval = 250},
        {.name = "h265",
         .encoder = "libx265",
         .needsEvenSize = true,
         .hasTenBits = true,
         .usualCrf = "19",
         .usualPreset = "veryfast",
         .maxCrf = 51,
         .options = {"-x265-params", "log-level=error", "-tag:v", "hvc1"},
         .containers = ".mp4 .mov .mkv",
         .coresPerEncoder = 6,
         .keyInterval = 250},
        {.name = "vp9",
         .encoder = "libvpx-vp9",
         .hasTenBits = true,
         .usualCrf = "24",
         .maxCrf = 63,
         .options = {"-b:v", "0", "-row-mt", "1", "-cpu-used", "4"},
         .containers = ".webm .mp4 .mkv",
         .coresPerEncoder = 2,
         .keyInterval = 128},
        {.name = "av1",
         .encoder = "libsvtav1",
         .needsEvenSize = true,
         .hasTenBits = true,
         .usualCrf = "26",
         .usualPreset = "8",
         .maxCrf = 63,
         .containers = ".webm .mp4 .mkv"},
        {.name = "prores",
         .encoder = "prores_ks",
         .format = PixelFormat::Yuva444,
         .hasTenBits = true,
         .options = {"-profile:v", "4444"},
         .containers = ".mov .mkv",
         .coresPerEncoder = 4},
        {.name = "ffv1",
         .encoder = "ffv1",
         .hasTenBits = true,
         .options = {"-level", "3"},
         .containers = ".mkv .mov",
         .coresPerEncoder = 4,
         .keyInterval = 12},
        {.name = "gif",
         .encoder = "gif",
         .format = PixelFormat::Rgbx8,
         .options = {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"},
         .containers = ".mov"},
    };
    return all;
}

// Empty if ffmpeg writes it.
std::string ownFormatOf(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    if (path == "-" || extension == ".y4m") return "Y4M";
    if (extension == ".gif") return "GIF";
    if (extension == ".webp") return "WebP";
    return extension == ".apng" || extension == ".png" ? "APNG" : "";
}

Codec namedCodec(const std::string& asked) {
    const std::string name = replaceAll(asked == "hevc" ? "h265" : asked, ".", "");
    for (const Codec& codec : codecs()) {
        if (codec.name == lowerCase(name) || codec.encoder == name) return codec;
    }
    return {.name = name, .encoder = name, .needsEvenSize = true, .hasTenBits = true};
}

void checkEncoderExists(const std::string& encoder) {
    const std::unique_ptr<Process> ffmpeg = startFfmpeg({"-encoders"});
    const std::string list = ffmpeg->output().readToEnd();
    ffmpeg->finish();
    for (std::string_view line : split(list, '\n')) {
        if (takeWord(line).starts_with('V') && takeWord(line) == encoder) return;
    }
    failUsage("ffmpeg has no video encoder named '{}'{}", encoder, suggestion(encoder, namesOf(codecs())));
}

void checkVideoSize(const Codec& codec, Size size) {
    if (std::max(size.width, size.height) > maxVideoSide) {
        failUsage("a video may be at most {} pixels on a side; numbered frames, as in f/%05d.png, can be larger",
                  maxVideoSide);
    }
    if (codec.needsEvenSize && (size.width % 2 != 0 || size.height % 2 != 0)) {
        const auto down = [](int side) { return std::max(side / 2 * 2, 2); };
        const auto up = [](int side) { return (side + 1) / 2 * 2; };
        failUsage("{} needs an even width and height; the nearest sizes to {}x{} are {}x{} and {}x{}", codec.name,
                  size.width, size.height, down(size.width), down(size.height), up(size.width), up(size.height));
    }
}

void checkDepthAndAlpha(const std::filesystem::path& path, const Codec& codec, const Encoding& encoding) {
    if (encoding.bitDepth == 16 && codec.name != "APNG") failUsage("--depth 16 applies only to a PNG");
    if (encoding.bitDepth == 10 && !codec.hasTenBits) {
        failUsage("--depth 10 does not apply to {}; it does to --codec h265, av1 and vp9, in .mp4 or .mkv", codec.name);
    }
    if (!encoding.wantsAlpha || codec.name == "prores" || (codec.encoder.empty() && codec.name != "Y4M")) return;
    if (codec.name != "vp9" || extensionOf(path) == ".mp4") {
        failUsage("{} cannot hold --alpha in '{}'; use .webm, .gif, .webp, .apng or .mov", codec.name, path.string());
    }
    if (encoding.bitDepth == 10) failUsage("vp9 takes --alpha or --depth 10, not both; .mov has both");
}

}  // namespace

const Container* containerOf(const std::filesystem::path& path) {
    static const std::vector<Container> all = {
        {".mp4", "h264", {"-c:a", "aac", "-b:a", "256k"}, {"-movflags", "+faststart+write_colr", "-f", "mp4"}},
        {".mov", "prores", {"-c:a", "pcm_s24le"}, {"-movflags", "+write_colr", "-f", "mov"}},
        {".mkv", "h264", {"-c:a", "flac"}, {"-f", "matroska"}},
        {".webm", "vp9", {"-c:a", "libopus", "-b:a", "192k"}, {"-f", "webm"}},
    };
    return findNamed(all, extensionOf(path));
}

bool isVideoPath(const std::filesystem::path& path) {
    return containerOf(path) || (!ownFormatOf(path).empty() && extensionOf(path) != ".png");
}

bool canHoldSound(const std::filesystem::path& path) {
    return containerOf(path) != nullptr;
}

bool canHoldCodec(const std::filesystem::path& path, const std::string& codec) {
    return containerOf(path) && namedCodec(codec).containers.find(extensionOf(path)) != std::string::npos;
}

Codec codecFor(const std::filesystem::path& path, const Encoding& encoding) {
    const Container* container = containerOf(path);
    if (!container) return {ownFormatOf(path)};
    Codec codec = namedCodec(encoding.codec.empty() ? container->usualCodec : encoding.codec);
    if (codec.format != PixelFormat::Yuv420) return codec;
    if (encoding.bitDepth == 10) codec.format = PixelFormat::Yuv420Deep;
    if (encoding.wantsAlpha && encoding.hasAlpha) codec.format = PixelFormat::Yuva420;
    return codec;
}

void checkVideo(const std::filesystem::path& path, Size size, const Encoding& encoding) {
    const Codec codec = codecFor(path, encoding);
    checkVideoSize(codec, size);
    if (!containerOf(path) && !encoding.codec.empty()) failUsage("--codec does not apply to {}", codec.name);
    checkDepthAndAlpha(path, codec, encoding);
    if (containerOf(path)) {
        // Kiln cannot tell the options of an encoder that it does not know.
        if (!findNamed(codecs(), codec.name)) return checkEncoderExists(codec.encoder);
        if (!canHoldCodec(path, codec.name))
            failUsage("{} cannot hold {}; use one of {}", extensionOf(path), codec.name, codec.containers);
    }
    if (encoding.crf && codec.usualCrf.empty()) failUsage("--crf does not apply to {}", codec.name);
    if (encoding.crf > codec.maxCrf) failUsage("--crf for {} is at most {}", codec.name, codec.maxCrf);
    if (!encoding.preset.empty() && codec.usualPreset.empty()) failUsage("--preset does not apply to {}", codec.name);
}

}  // namespace kiln
