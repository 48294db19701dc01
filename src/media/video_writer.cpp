#include "media/video_writer.h"

#include <algorithm>

#include "core/named.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"

namespace kiln {
namespace {

struct Container {
    std::string name;
    std::string usualCodec;
    Arguments soundOptions;
    Arguments options;
};

struct Codec {
    std::string name;
    std::string encoder;
    PixelFormat format = PixelFormat::Yuv420;
    bool needsEvenSize = false;
    // Empty where the encoder has no such option.
    std::string usualCrf;
    std::string usualPreset;
    double maxCrf = 0;
    Arguments options;
    // The extensions that ffmpeg 5.1 can write it in.
    std::string containers;
};

const std::vector<Container>& containers() {
    const Arguments aac = {"-c:a", "aac", "-b:a", "256k"};
    static const std::vector<Container> all = {
        {".mp4", "h264", aac, {"-movflags", "+faststart+write_colr", "-f", "mp4"}},
        {".mov", "prores", {"-c:a", "pcm_s24le"}, {"-movflags", "+write_colr", "-f", "mov"}},
        {".mkv", "h264", {"-c:a", "flac"}, {"-f", "matroska"}},
        {".webm", "vp9", {"-c:a", "libopus", "-b:a", "192k"}, {"-f", "webm"}},
        {".gif", "gif", {}, {"-f", "gif"}},
    };
    return all;
}

const std::vector<Codec>& codecs() {
    constexpr PixelFormat yuv = PixelFormat::Yuv420;
    static const std::vector<Codec> all = {
        {"h264", "libx264", yuv, true, "17", "veryfast", 51, {}, ".mp4 .mov .mkv"},
        {"h265",
         "libx265",
         yuv,
         true,
         "19",
         "veryfast",
         51,
         {"-x265-params", "log-level=error", "-tag:v", "hvc1"},
         ".mp4 .mov .mkv"},
        {"vp9",
         "libvpx-vp9",
         yuv,
         false,
         "24",
         "",
         63,
         {"-b:v", "0", "-row-mt", "1", "-cpu-used", "4"},
         ".webm .mp4 .mkv"},
        {"av1", "libsvtav1", yuv, true, "26", "8", 63, {}, ".webm .mp4 .mkv"},
        {"prores", "prores_ks", PixelFormat::Yuva444, false, "", "", 0, {"-profile:v", "4444"}, ".mov .mkv"},
        {"ffv1", "ffv1", yuv, false, "", "", 0, {"-level", "3"}, ".mkv .mov"},
        // A palette for each frame: one for the whole clip would hold every frame in memory.
        {"gif",
         "gif",
         PixelFormat::Rgbx8,
         false,
         "",
         "",
         0,
         {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1"},
         ".gif .mov"},
    };
    return all;
}

bool isY4m(const std::filesystem::path& path) {
    return path == "-" || extensionOf(path) == ".y4m";
}

Codec codecFor(const std::filesystem::path& path, const VideoSettings& settings) {
    if (isY4m(path)) return {"Y4M"};
    const std::string name = settings.codec.empty()
                                 ? findNamed(containers(), extensionOf(path))->usualCodec
                                 : replaceAll(settings.codec == "hevc" ? "h265" : settings.codec, ".", "");
    for (const Codec& codec : codecs()) {
        if (codec.name == lowerCase(name) || codec.encoder == name) return codec;
    }
    return {.name = name, .encoder = name, .needsEvenSize = true};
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

const char* pixelFormatName(PixelFormat format) {
    if (format == PixelFormat::Yuv420) return "yuv420p";
    return format == PixelFormat::Yuva444 ? "yuva444p10le" : "rgba";
}

class Y4mWriter : public FrameSink {
public:
    Y4mWriter(const std::filesystem::path& path, Size size, FrameRate rate) : file_(path) {
        header_ = fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", size.width,
                              size.height, rate.numerator, rate.denominator);
    }

    PixelFormat format() const override { return PixelFormat::Yuv420; }
    void write(std::span<const std::byte> rows) override {
        file_.write(std::exchange(header_, "") + "FRAME\n");
        file_.write(rows);
    }
    void finish() override { file_.commit(); }

private:
    OutputFile file_;
    std::string header_;
};

class Encoder : public FrameSink {
public:
    Encoder(const std::filesystem::path& path, PixelFormat format, Arguments arguments)
        : file_(path), format_(format), ffmpeg_(startFfmpeg(arguments += {"-y", ffmpegPath(file_.workingPath())})) {}

    PixelFormat format() const override { return format_; }
    void write(std::span<const std::byte> rows) override {
        naming([&] { ffmpeg_->write(rows); });
    }
    void finish() override {
        naming([&] { ffmpeg_->finish(); });
        file_.commit();
    }

private:
    // ffmpeg knows the file only by its hidden name.
    template <typename Work>
    void naming(const Work& work) const {
        try {
            work();
        } catch (const Error& error) {
            const std::string name = file_.destination();
            fail("cannot write '{}': {}", name,
                 replaceAll(error.diagnostics().front().message, ffmpegPath(file_.workingPath()), name));
        }
    }

    OutputFile file_;
    PixelFormat format_;
    std::unique_ptr<Process> ffmpeg_;
};

}  // namespace

bool isVideoPath(const std::filesystem::path& path) {
    return isY4m(path) || findNamed(containers(), extensionOf(path));
}

bool canHoldSound(const std::filesystem::path& path) {
    const Container* container = findNamed(containers(), extensionOf(path));
    return container && !container->soundOptions.empty();
}

std::string codecOf(const std::filesystem::path& path, const VideoSettings& settings) {
    return codecFor(path, settings).name;
}

void checkVideo(const std::filesystem::path& path, Size size, const VideoSettings& settings) {
    const Codec codec = codecFor(path, settings);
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
    if (!canHoldSound(path) && !settings.codec.empty()) failUsage("--codec does not apply to {}", codec.name);
    // Kiln cannot tell the options of an encoder that it does not know.
    if (!isY4m(path) && !findNamed(codecs(), codec.name)) return checkEncoderExists(codec.encoder);
    if (!isY4m(path) && codec.containers.find(extensionOf(path)) == std::string::npos)
        failUsage("{} cannot hold {}; use one of {}", extensionOf(path), codec.name, codec.containers);
    if (settings.crf && codec.usualCrf.empty()) failUsage("--crf does not apply to {}", codec.name);
    if (settings.crf > codec.maxCrf) failUsage("--crf for {} is at most {}", codec.name, codec.maxCrf);
    if (!settings.preset.empty() && codec.usualPreset.empty()) failUsage("--preset does not apply to {}", codec.name);
}

Arguments soundAndContainerOptions(const std::filesystem::path& path, const std::filesystem::path& sound) {
    const Container& container = *findNamed(containers(), extensionOf(path));
    Arguments arguments;
    if (!sound.empty()) {
        arguments += {"-f", "wav", "-i", ffmpegPath(sound), "-map", "0:v", "-map", "1:a"};
        arguments += container.soundOptions;
    }
    return arguments += container.options;
}

std::unique_ptr<FrameSink> openVideo(const std::filesystem::path& path, Size size, FrameRate rate,
                                     const VideoSettings& settings, const std::filesystem::path& sound) {
    if (isY4m(path)) return std::make_unique<Y4mWriter>(path, size, rate);
    const Codec codec = codecFor(path, settings);
    Arguments tags;
    if (codec.format != PixelFormat::Rgbx8) {
        tags = {"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"};
    }
    if (codec.format == PixelFormat::Yuv420) tags += {"-chroma_sample_location", "center"};

    // Without -xerror, ffmpeg exits with 0 when it fails to write the file's end.
    Arguments arguments = {"-xerror",
                           "-f",
                           "rawvideo",
                           "-pixel_format",
                           pixelFormatName(codec.format),
                           "-video_size",
                           fmt::format("{}x{}", size.width, size.height),
                           "-framerate",
                           fmt::format("{}/{}", rate.numerator, rate.denominator)};
    arguments += tags;
    arguments += {"-i", "pipe:"};
    arguments += soundAndContainerOptions(path, sound);
    arguments += {"-c:v", codec.encoder};
    arguments += tags;
    arguments += codec.options;
    const std::string crf = settings.crf ? fmt::format("{}", *settings.crf) : codec.usualCrf;
    const std::string preset = settings.preset.empty() ? codec.usualPreset : settings.preset;
    if (!crf.empty()) arguments += {"-crf", crf};
    if (!preset.empty()) arguments += {"-preset", preset};
    return std::make_unique<Encoder>(path, codec.format, arguments);
}

}  // namespace kiln
