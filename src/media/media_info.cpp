#include "media/media_info.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/diagnostic.h"
#include "core/text.h"
#include "media/ffmpeg.h"

namespace kiln {
namespace {

std::string probe(const std::filesystem::path& path, Arguments arguments) {
    const std::unique_ptr<Process> ffprobe = startFfmpeg(arguments += mediaInput(path), "ffprobe");
    std::string text = ffprobe->output().readToEnd();
    ffprobe->finish(fmt::format("'{}' is not a picture, video or sound that Kiln can read", path.string()));
    return text;
}

// Packets have their times without being decoded. Those that an edit list hides are flagged D.
void readFrameTimes(const std::filesystem::path& path, MediaInfo& info) {
    const std::string packets = probe(path, {"-select_streams", "v:0", "-show_entries",
                                             "packet=pts_time,dts_time,duration_time,flags", "-of", "csv=p=0"});
    for (const std::string_view line : split(packets, '\n')) {
        const std::vector<std::string_view> fields = split(line, ',');
        if (fields.size() < 4 || fields[3].find('D') != std::string_view::npos) continue;
        const std::optional<double> time = parseNumber(fields[0]) ? parseNumber(fields[0]) : parseNumber(fields[1]);
        if (!time) continue;
        info.frameTimes.push_back(*time - info.startTime);
        info.videoSeconds = std::max(info.videoSeconds, *time - info.startTime + parseNumber(fields[2]).value_or(0));
    }
    if (info.frameTimes.empty()) fail("'{}' is a video with no frames", path.string());
    std::ranges::sort(info.frameTimes);
    const double last = info.frameTimes.back();
    if (info.videoSeconds <= last) {
        info.videoSeconds =
            info.frameTimes.size() > 1 ? last + last / static_cast<double>(info.frameTimes.size() - 1) : 1;
    }
}

// WebM keeps alpha beside the frames, where only libvpx looks for it.
std::string decoderFor(const nlohmann::json& stream) {
    const nlohmann::json tags = stream.value("tags", nlohmann::json::object());
    if (tags.value("alpha_mode", tags.value("ALPHA_MODE", "")) != "1") return "";
    const std::string codec = stream.value("codec_name", "");
    return codec == "vp9" ? "libvpx-vp9" : codec == "vp8" ? "libvpx" : "";
}

}  // namespace

MediaInfo probeMedia(const std::filesystem::path& path) {
    using nlohmann::json;
    if (std::error_code error; !std::filesystem::exists(std::filesystem::status(path, error)))
        fail("cannot read '{}': {}", path.string(), error.message());
    const json report = json::parse(probe(
        path, {"-show_entries",
               "stream=codec_type,codec_name:stream_tags=alpha_mode:stream_disposition=attached_pic:format=start_time",
               "-of", "json"}));
    MediaInfo info;
    bool hasVideo = false;
    for (const json& stream : report.value("streams", json::array())) {
        const std::string type = stream.value("codec_type", "");
        info.hasSound = info.hasSound || type == "audio";
        // A song's cover is not a video.
        if (hasVideo || type != "video" || stream.value("/disposition/attached_pic"_json_pointer, 0) != 0) continue;
        hasVideo = true;
        info.videoDecoder = decoderFor(stream);
    }
    if (!hasVideo && !info.hasSound) fail("'{}' holds no picture, video or sound", path.string());
    info.startTime = parseNumber(report.value("/format/start_time"_json_pointer, "0")).value_or(0);
    if (hasVideo) readFrameTimes(path, info);
    return info;
}

}  // namespace kiln
