#include "media/ffmpeg.h"

#include "core/diagnostic.h"
#include "core/text.h"

namespace kiln {

Arguments& operator+=(Arguments& arguments, const Arguments& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
}

std::unique_ptr<Process> startFfmpeg(const Arguments& arguments, const std::string& tool) {
    Arguments command = {tool, "-loglevel", "error"};
    return std::make_unique<Process>(command += arguments,
                                     fmt::format("{} was not found; install the package ffmpeg. PNG, EXR, WAV and Y4M "
                                                 "files need no ffmpeg",
                                                 tool));
}

std::string ffmpegPath(const std::filesystem::path& path) {
    return "file:" + path.string();
}

Arguments mediaInput(const std::filesystem::path& path) {
    return {"-protocol_whitelist",
            "file",
            "-format_whitelist",
            "mov,matroska,avi,gif,ogg,mpegts,mpeg,flv,asf,yuv4mpegpipe,nut,mxf,wav,w64,aiff,caf,mp3,flac,aac",
            "-i",
            ffmpegPath(path)};
}

Arguments frameOutput() {
    // A PAM frame states its own size, which is the size after turning.
    return {"-map",     "0:v:0", "-fps_mode", "passthrough", "-sws_flags", "bicubic+accurate_rnd+full_chroma_int",
            "-pix_fmt", "rgba",  "-c:v",      "pam",         "-f",         "image2pipe",
            "pipe:"};
}

std::optional<Picture> readFrame(const Process& ffmpeg, const std::filesystem::path& path) {
    std::string header;
    while (!header.ends_with("ENDHDR\n")) {
        std::byte letter{};
        if (ffmpeg.output().read({&letter, 1}) == 0) return std::nullopt;
        header += static_cast<char>(letter);
    }
    Size size;
    for (std::string_view line : split(header, '\n')) {
        const std::string_view key = takeWord(line);
        if (key == "WIDTH") size.width = static_cast<int>(parseNumber(line).value_or(0));
        if (key == "HEIGHT") size.height = static_cast<int>(parseNumber(line).value_or(0));
    }
    checkPictureSize(size, path);
    Picture picture(size, false);
    if (ffmpeg.output().read(picture.texels) < picture.texels.size()) return std::nullopt;
    return picture;
}

}  // namespace kiln
