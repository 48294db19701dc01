#include "media/read/media_info.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/diagnostic.h"
#include "core/system/system.h"
#include "core/text.h"
#include "media/read/orientation.h"
#include "media/read/picture_reader.h"

namespace kiln {
namespace {

using nlohmann::json;

// WebM keeps alpha beside the frames, where only libvpx looks for it.
std::string decoderFor(const json& stream) {
    const json tags = stream.value("tags", json::object());
    if (tags.value("alpha_mode", tags.value("ALPHA_MODE", "")) != "1") return "";
    const std::string codec = stream.value("codec_name", "");
    return codec == "vp9" ? "libvpx-vp9" : codec == "vp8" ? "libvpx" : "";
}

std::optional<FrameRate> positiveFraction(const std::string& text, char separator) {
    const std::vector<std::string_view> parts = split(text, separator);
    const auto part = [&](size_t i) { return static_cast<int64_t>(parseNumber(parts[i]).value_or(0)); };
    if (parts.size() != 2 || part(0) <= 0 || part(1) <= 0) return std::nullopt;
    return FrameRate{part(0), part(1)};
}

// The matrix takes a stored (x, y) to (a x + c y, b x + d y). It is printed as lines such as "00000000: a b u".
int orientationOf(const json& stream) {
    for (const json& data : stream.value("side_data_list", json::array())) {
        const std::string text = data.value("displaymatrix", "");
        std::vector<double> numbers;
        for (std::string_view line : split(text, '\n')) {
            takeWord(line);
            while (const std::optional<double> number = parseNumber(takeWord(line))) numbers.push_back(*number);
        }
        if (numbers.size() != 9) continue;
        const auto [a, b, c, d] = std::array{numbers[0], numbers[1], numbers[3], numbers[4]};
        if (std::abs(a) >= std::abs(b)) return a > 0 ? (d > 0 ? 1 : 4) : (d > 0 ? 2 : 3);
        return b > 0 ? (c > 0 ? 5 : 6) : (c > 0 ? 8 : 7);
    }
    return 1;
}

VideoStream readVideoStream(const json& stream) {
    const auto tag = [&](const char* name) {
        std::string value = stream.value(name, "");
        return value == "unknown" || value == "unspecified" || value == "reserved" ? "" : value;
    };
    VideoStream video{
        .index = stream.value("index", 0),
        .codec = tag("codec_name"),
        .decoder = decoderFor(stream),
        .storedSize = {stream.value("width", 0), stream.value("height", 0)},
        .pixelAspect = positiveFraction(tag("sample_aspect_ratio"), ':').value_or(FrameRate{1, 1}).perSecond(),
        .orientation = orientationOf(stream),
        .pixelFormat = tag("pix_fmt"),
        .matrix = tag("color_space"),
        .range = tag("color_range"),
        .transfer = tag("color_transfer"),
        .primaries = tag("color_primaries"),
        .chromaLocation = tag("chroma_location")};
    if (!video.decoder.empty()) video.pixelFormat = "yuva420p";
    for (const char* name : {"r_frame_rate", "avg_frame_rate"}) {
        if (const std::optional<FrameRate> rate = positiveFraction(tag(name), '/')) video.statedRates.push_back(*rate);
    }
    return video;
}

MediaInfo probeAfresh(const std::filesystem::path& path) {
    const json report = json::parse(
        runFfprobe(path, {"-show_streams", "-show_entries", "format=format_name,start_time,duration", "-of", "json"}));
    const json format = report.value("format", json::object());
    MediaInfo info{.path = path,
                   .container = format.value("format_name", ""),
                   .startTime = parseNumber(format.value("start_time", "")).value_or(0),
                   .seconds = parseNumber(format.value("duration", "")).value_or(0)};
    for (const json& stream : report.value("streams", json::array())) {
        const std::string type = stream.value("codec_type", "");
        if (type == "audio" && !info.hasSound()) info.soundChannels = std::max(stream.value("channels", 0), 1);
        // A song's cover is not a video.
        const bool isCover = stream.value("/disposition/attached_pic"_json_pointer, 0) != 0;
        if (type != "video" || isCover || info.video) continue;
        info.video = readVideoStream(stream);
        constexpr double longestEncoderDelay = 0.1;
        const double lead = parseNumber(stream.value("start_time", "")).value_or(info.startTime) - info.startTime;
        if (lead > 0 && lead <= longestEncoderDelay) info.soundLead = lead;
        info.startTime += info.soundLead;
    }
    if (!info.video && !info.hasSound()) fail("'{}' holds no picture, video or sound", path.string());
    return info;
}

}  // namespace

Size VideoStream::squareSize() const {
    const auto grown = [](int side, double factor) {
        // To an even length, as most codecs need.
        return factor > 1.001 ? static_cast<int>(std::lround(std::min(side * factor, 1e9) / 2) * 2) : side;
    };
    return {grown(storedSize.width, pixelAspect), grown(storedSize.height, 1 / pixelAspect)};
}

Size VideoStream::shownSize() const {
    return placementOf(squareSize(), orientation).shown;
}

std::string runFfprobe(const std::filesystem::path& path, Arguments arguments) {
    const std::unique_ptr<Process> ffprobe = startFfmpeg(arguments += mediaInput(path), "ffprobe");
    std::string text = ffprobe->output().readToEnd();
    if (!ffprobe->succeeds()) failAsUnreadable(path);
    return text;
}

MediaInfo probeMedia(const std::filesystem::path& path) {
    if (std::error_code error; !std::filesystem::exists(std::filesystem::status(path, error)))
        fail("cannot read '{}': {}", path.string(), error.message());
    static std::mutex mutex;
    static std::map<std::filesystem::path, std::pair<std::optional<os::FileStatus>, MediaInfo>> known;
    const std::optional<os::FileStatus> status = os::statusOf(path);
    {
        const std::scoped_lock lock(mutex);
        if (const auto found = known.find(path); found != known.end() && found->second.first == status)
            return found->second.second;
    }
    MediaInfo info = probeAfresh(path);
    const std::scoped_lock lock(mutex);
    known[path] = {status, info};
    return info;
}

}  // namespace kiln
