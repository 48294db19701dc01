#include "media/write/video_writer.h"

#include "core/diagnostic.h"
#include "core/output_file.h"
#include "core/system/system.h"
#include "core/text.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

const char* pixelFormatName(PixelFormat format) {
    switch (format) {
        case PixelFormat::Yuv420: return "yuv420p";
        case PixelFormat::Yuv420Deep: return "yuv420p10le";
        case PixelFormat::Yuva420: return "yuva420p";
        case PixelFormat::Yuva444: return "yuva444p10le";
        default: return "rgba";
    }
}

Arguments colorTags(PixelFormat format) {
    if (format == PixelFormat::Rgbx8) return {};
    Arguments tags = {"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"};
    if (format != PixelFormat::Yuva444) tags += {"-chroma_sample_location", "center"};
    return tags;
}

Arguments rawInputOptions(PixelFormat format, Size size, FrameRate rate) {
    // Without -xerror, ffmpeg exits with 0 when it fails to write the file's end.
    Arguments arguments = {"-xerror", "-f", "rawvideo", "-pixel_format", pixelFormatName(format)};
    arguments += {"-video_size", fmt::format("{}x{}", size.width, size.height)};
    arguments += {"-framerate", fmt::format("{}/{}", rate.numerator, rate.denominator)};
    arguments += colorTags(format);
    return arguments += {"-i", "pipe:"};
}

Arguments encoderOptions(const Codec& codec, const Encoding& encoding) {
    Arguments arguments = {"-c:v", codec.encoder};
    arguments += colorTags(codec.format);
    arguments += codec.options;
    const std::string crf = encoding.crf ? fmt::format("{}", *encoding.crf) : codec.usualCrf;
    const std::string preset = encoding.preset.empty() ? codec.usualPreset : encoding.preset;
    if (!crf.empty()) arguments += {"-crf", crf};
    if (!preset.empty()) arguments += {"-preset", preset};
    return arguments;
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

// Writes to `working`, which messages call `output`.
class Encoder : public FrameSink {
public:
    Encoder(const fs::path& working, const fs::path& output, PixelFormat format, Arguments arguments)
        : working_(ffmpegPath(working)),
          output_(output),
          format_(format),
          ffmpeg_(startFfmpeg(arguments += {"-y", working_})) {}

    PixelFormat format() const override { return format_; }
    void write(std::span<const std::byte> rows) override {
        naming([&] { ffmpeg_->write(rows); });
    }
    void finish() override {
        naming([&] { ffmpeg_->finish(); });
    }

private:
    template <typename Work>
    void naming(const Work& work) const {
        try {
            work();
        } catch (const Error& error) {
            fail("cannot write '{}': {}", output_, replaceAll(error.diagnostics().front().message, working_, output_));
        }
    }

    std::string working_;
    std::string output_;
    PixelFormat format_;
    std::unique_ptr<Process> ffmpeg_;
};

class EncodedFile : public FrameSink {
public:
    EncodedFile(const fs::path& path, PixelFormat format, Arguments arguments)
        : file_(path), encoder_(file_.workingPath(), path, format, std::move(arguments)) {}

    PixelFormat format() const override { return encoder_.format(); }
    void write(std::span<const std::byte> rows) override { encoder_.write(rows); }
    void finish() override {
        encoder_.finish();
        file_.commit();
    }

private:
    OutputFile file_;
    Encoder encoder_;
};

}  // namespace

std::unique_ptr<FrameSink> openVideo(const fs::path& path, Size size, FrameRate rate, const Encoding& encoding,
                                     const fs::path& sound) {
    const Codec codec = codecFor(path, encoding);
    if (codec.name == "GIF") return compressInParallel(openGif(path, size, rate, encoding), size);
    if (codec.name == "WebP") return compressInParallel(openAnimatedWebp(path, size, rate, encoding), size);
    if (codec.name == "APNG") return compressInParallel(openAnimatedPng(path, size, rate, encoding), size);
    const Container* container = containerOf(path);
    if (!container) return std::make_unique<Y4mWriter>(path, size, rate);

    Arguments arguments = rawInputOptions(codec.format, size, rate);
    if (!sound.empty()) {
        arguments += {"-f", "wav", "-i", ffmpegPath(sound), "-map", "0:v", "-map", "1:a"};
        arguments += container->soundOptions;
    }
    arguments += container->options;
    return std::make_unique<EncodedFile>(path, codec.format, arguments += encoderOptions(codec, encoding));
}

std::string pieceExtension(const fs::path& output, const Encoding& encoding) {
    const Codec codec = codecFor(output, encoding);
    // Matroska rounds times to milliseconds, so it is used only where nothing else holds the alpha.
    if (codec.format == PixelFormat::Yuva420) return ".webm";
    return codec.name.find("vp") != std::string::npos || codec.name.find("av1") != std::string::npos ? ".mp4" : ".mov";
}

std::unique_ptr<FrameSink> openVideoPiece(const fs::path& piece, const fs::path& output, Size size, FrameRate rate,
                                          const Encoding& encoding, int encoders) {
    const Codec codec = codecFor(output, encoding);
    Arguments arguments = rawInputOptions(codec.format, size, rate);
    arguments += containerOf(piece)->options;
    arguments += encoderOptions(codec, encoding);
    if (encoders > 1) {
        // Twice its share, so that the cores stay busy when other encoders wait or end. x265 allows at most 16.
        const int threads = std::min(divideRoundingUp(2 * os::availableCores(), encoders), 16);
        arguments += {"-threads", std::to_string(threads)};
    }
    return std::make_unique<Encoder>(piece, output, codec.format, arguments);
}

}  // namespace kiln
