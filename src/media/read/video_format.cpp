// The coefficients and chromaticities are those of ITU-T H.273.

#include "media/read/video_format.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <glm/glm.hpp>
#include <map>

#include "core/notes.h"
#include "core/text.h"

namespace kiln {
namespace {

using Transfer = VideoFormat::Transfer;

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

// From a name such as "yuva422p10le". False if it is not planar YUV that the kernel can read.
bool layOutPlanes(const std::string& name, Size size, VideoFormat& format) {
    static const std::map<std::string, Size, std::less<>> steps = {
        {"444p", {1, 1}}, {"422p", {2, 1}}, {"420p", {2, 2}}, {"440p", {1, 2}}, {"411p", {4, 1}}, {"410p", {4, 4}}};
    const size_t digits = name.find('4');
    if (!name.starts_with("yuv") || digits == std::string::npos || name.ends_with("be")) return false;
    const auto step = steps.find(name.substr(digits, 4));
    if (step == steps.end()) return false;
    format.pixelFormat = name;
    format.chromaStep = step->second;
    format.bits = static_cast<int>(parseNumber(replaceAll(name.substr(digits + 4), "le", "")).value_or(8));
    const Size chroma = {divideRoundingUp(size.width, step->second.width),
                         divideRoundingUp(size.height, step->second.height)};
    size_t start = 0;
    for (const Size plane : {size, chroma, chroma, size}) {
        format.channels.push_back({start, plane.width, 1, plane});
        start += plane.area();
    }
    if (!name.starts_with("yuva")) format.channels.pop_back();
    return true;
}

void layOutRgb(const std::string& name, Size size, VideoFormat& format) {
    const bool isDeep = name.ends_with("le") || name.ends_with("be");
    const bool hasAlpha = name == "pal8" || (name.find('a') != std::string::npos && !name.starts_with("gray"));
    format.pixelFormat = isDeep ? "rgba64le" : "rgba";
    format.bits = isDeep ? 16 : 8;
    for (size_t c = 0; c < (hasAlpha ? 4 : 3); ++c) format.channels.push_back({c, size.width * 4, 4, size});
    for (size_t c = 0; c < 3; ++c) format.rgbFromSamples.at(c).at(c) = 1.0 / ((1 << format.bits) - 1);
}

// Y4M has no place for the matrix, but Kiln's own can be told by how its header ends.
bool isKilnsY4m(const MediaInfo& info) {
    if (info.container != "yuv4mpegpipe") return false;
    std::string header;
    std::getline(std::ifstream(info.path), header);
    return header.ends_with("A1:1 C420jpeg XCOLORRANGE=LIMITED");
}

// The shares of red and of blue in luma.
std::array<double, 2> lumaWeightsOf(const MediaInfo& info) {
    static const std::map<std::string, std::array<double, 2>> weights = {
        {"bt709", {0.2126, 0.0722}},    {"bt470bg", {0.299, 0.114}},   {"smpte170m", {0.299, 0.114}},
        {"bt2020nc", {0.2627, 0.0593}}, {"smpte240m", {0.212, 0.087}}, {"fcc", {0.30, 0.11}}};
    const VideoStream& video = *info.video;
    if (weights.contains(video.matrix)) return weights.at(video.matrix);
    if (!video.matrix.empty()) {
        fail("'{}' has the colour matrix {}, which Kiln cannot read; convert it to BT.709", info.path.string(),
             video.matrix);
    }
    if (isKilnsY4m(info)) return weights.at("bt709");
    if (video.primaries == "bt2020") return weights.at("bt2020nc");
    const bool isHd = video.storedSize.width >= 1280 || video.storedSize.height > 576;
    reportOnce({Severity::Note,
                fmt::format("'{}' does not state its colour matrix, so it is taken as {}, as players do at its size",
                            info.path.string(), isHd ? "BT.709" : "BT.601")});
    return weights.at(isHd ? "bt709" : "bt470bg");
}

void decodeYuv(const MediaInfo& info, VideoFormat& format) {
    const VideoStream& video = *info.video;
    const auto [red, blue] = lumaWeightsOf(info);
    const double green = 1 - red - blue;
    const bool isFull = video.range == "pc" || video.pixelFormat.starts_with("yuvj");
    const double unit = 1 << (format.bits - 8);
    const double luma = 1 / (isFull ? 256 * unit - 1 : 219 * unit);
    const double chroma = 2 / (isFull ? 256 * unit - 1 : 224 * unit);
    format.black = {isFull ? 0 : 16 * unit, 128 * unit, 128 * unit};
    format.rgbFromSamples = {{{luma, 0, chroma * (1 - red)},
                              {luma, -chroma * (1 - blue) * blue / green, -chroma * (1 - red) * red / green},
                              {luma, chroma * (1 - blue), 0}}};
    // Where nothing is stated, it is "left", as in MPEG-2 and H.264.
    const std::string& site = video.chromaLocation;
    const double down = site.starts_with("top") ? 0 : site.starts_with("bottom") ? 1 : 0.5;
    format.chromaSite = {(site.empty() || site.ends_with("left") ? 0 : 0.5) * (format.chromaStep.width - 1),
                         down * (format.chromaStep.height - 1)};
}

// The x and y of red, green and blue. White is D65.
using Primaries = std::array<glm::dvec2, 3>;

glm::dmat3 xyzFromRgb(const Primaries& primaries) {
    const auto xyz = [](glm::dvec2 xy) { return glm::dvec3(xy, 1 - xy.x - xy.y) / xy.y; };
    const glm::dmat3 unscaled(xyz(primaries[0]), xyz(primaries[1]), xyz(primaries[2]));
    const glm::dvec3 scale = glm::inverse(unscaled) * xyz({0.3127, 0.3290});
    return {unscaled[0] * scale.x, unscaled[1] * scale.y, unscaled[2] * scale.z};
}

void manageColor(const MediaInfo& info, VideoFormat& format) {
    constexpr Primaries bt709 = {{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}};
    static const std::map<std::string, Primaries> wide = {
        {"bt2020", {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}}},
        {"smpte432", {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}},
        {"smpte170m", {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}}},
        {"smpte240m", {{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}}},
        {"bt470bg", {{{0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}}}};
    const VideoStream& video = *info.video;
    const auto ignore = [&](std::string_view what, const std::string& name) {
        reportOnce(warning("'{}' has the {} {}, which Kiln does not convert", info.path.string(), what, name));
    };
    if (video.transfer == "arib-std-b67") format.transfer = Transfer::Hlg;
    if (video.transfer == "smpte2084") format.transfer = Transfer::Pq;
    const bool isHdr = format.transfer != Transfer::Unchanged;
    if (isHdr) reportOnce({Severity::Note, fmt::format("'{}' is HDR, and is tone-mapped to SDR", info.path.string())});
    if (video.transfer == "linear") format.transfer = Transfer::Linear;
    if (startsWithAny(video.transfer, {"log", "smpte428"})) ignore("transfer function", video.transfer);

    const auto other = wide.find(video.primaries.empty() && isHdr ? "bt2020" : video.primaries);
    if (other == wide.end() && !video.primaries.empty() && video.primaries != "bt709")
        ignore("primaries", video.primaries);
    if (other != wide.end() && format.transfer == Transfer::Unchanged) format.transfer = Transfer::Gamma;
    const glm::dmat3 matrix = glm::inverse(xyzFromRgb(bt709)) * xyzFromRgb(other == wide.end() ? bt709 : other->second);
    for (int row = 0; row < 3; ++row)
        format.srgbFromPrimaries.at(row) = {matrix[0][row], matrix[1][row], matrix[2][row]};
}

}  // namespace

size_t VideoFormat::frameBytes() const {
    const Channel& last = channels.back();
    const size_t start = last.pixelStride == 1 ? last.start : 0;
    return (start + static_cast<size_t>(last.rowStride) * last.size.height) * (bits > 8 ? 2 : 1);
}

VideoFormat videoFormatOf(const MediaInfo& info, ColorHandling colors) {
    const VideoStream& video = *info.video;
    if (video.pixelFormat.empty() || video.storedSize.area() == 0) {
        fail("the video in '{}' is damaged, or in a codec that this ffmpeg cannot decode", info.path.string());
    }
    checkPictureSize(video.squareSize(), info.path);
    VideoFormat format;
    if (startsWithAny(video.pixelFormat, {"yu", "nv", "uy", "yv", "p0", "p2", "p4", "y2", "ayuv", "vuy", "xv"})) {
        if (!layOutPlanes(video.pixelFormat, video.storedSize, format))
            layOutPlanes("yuv444p16le", video.storedSize, format);
        decodeYuv(info, format);
    } else {
        layOutRgb(video.pixelFormat, video.storedSize, format);
    }
    if (colors == ColorHandling::Managed) manageColor(info, format);
    return format;
}

}  // namespace kiln
