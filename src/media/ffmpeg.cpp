#include "media/ffmpeg.h"

#include "core/diagnostic.h"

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
            "mov,matroska,avi,gif,apng,ogg,mpegts,mpeg,flv,asf,yuv4mpegpipe,nut,mxf,wav,w64,aiff,caf,mp3,flac,aac",
            "-i",
            ffmpegPath(path)};
}

}  // namespace kiln
