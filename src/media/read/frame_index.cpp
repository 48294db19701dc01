#include "media/read/frame_index.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/diagnostic.h"
#include "core/text.h"

namespace kiln {
namespace {

// Listing packets reads them from the disk, so a video longer than two of these is listed in stretches.
constexpr double stretchSeconds = 30;

double medianGap(std::span<const double> times) {
    std::vector<double> gaps(times.size());
    std::adjacent_difference(times.begin(), times.end(), gaps.begin());
    const auto middle = gaps.begin() + std::ssize(gaps) / 2;
    std::nth_element(gaps.begin() + 1, middle, gaps.end());
    return *middle;
}

// Whether no frame is further from its place than a coarse clock, such as a GIF's, would put it.
bool keepsRate(std::span<const double> times, FrameRate rate) {
    int64_t frame = 0;
    const double tolerance = std::min(0.0051, rate.secondsAt(1) / 3);
    return std::ranges::all_of(
        times, [&](double time) { return std::abs(time - times[0] - rate.secondsAt(frame++)) <= tolerance; });
}

}  // namespace

double timeWithin(double seconds, double length) {
    return seconds + frameTimeSlack - std::floor((seconds + frameTimeSlack) / length) * length;
}

FrameRate rateOfFrames(std::span<const double> times, std::span<const FrameRate> stated) {
    if (times.size() < 2) return stated.empty() ? FrameRate{1, 1} : stated.front();
    const double mean = static_cast<double>(times.size() - 1) / std::max(times.back() - times.front(), 1e-3);
    const auto fraction = [](double rate) {
        const int64_t thousandths = std::llround(std::clamp(rate, 0.01, 1000.0) * 1000);
        return FrameRate{thousandths / std::gcd(thousandths, 1000), 1000 / std::gcd(thousandths, 1000)};
    };
    std::vector<FrameRate> candidates(stated.begin(), stated.end());
    candidates.insert(candidates.end(), {fraction(std::round(mean)), fraction(mean)});
    for (const FrameRate& rate : candidates) {
        if (rate.perSecond() <= 1000 && keepsRate(times, rate)) return rate;
    }
    // The rate varies, as a phone's does in dim light.
    const double usual = 1 / std::max(medianGap(times), 1e-3);
    const auto isNear = [&](const FrameRate& rate) { return std::abs(rate.perSecond() / usual - 1) < 0.03; };
    const auto near = std::ranges::find_if(stated, isNear);
    return near != stated.end() ? *near : fraction(usual);
}

FrameIndex::FrameIndex(MediaInfo info)
    : info_(std::move(info)),
      seeksExactly_(info_.container.starts_with("mov,") || info_.container.starts_with("matroska")) {
    const bool isLong = seeksExactly_ && info_.seconds > 2 * stretchSeconds;
    if (isLong) frames_ = listFrames(fmt::format("{:.6f}%", info_.startTime + info_.seconds - 1));
    hasFirstFrame_ = frames_.empty();
    if (frames_.empty()) frames_ = listFrames("%");
    if (frames_.empty()) fail("'{}' is a video with no frames", info_.path.string());
    const Frame& last = frames_.back();
    const FrameRate rate = usualRate();
    // A length that was rounded is that of the frames, or a clip that repeats would drift against its own rate.
    const bool isUsual = last.duration <= 0 || std::abs(last.duration - rate.secondsAt(1)) < 2 * frameTimeSlack;
    length_ = last.time + (isUsual ? rate.secondsAt(1) : last.duration);
    const double whole = rate.secondsAt(std::llround(length_ * rate.perSecond()));
    if (std::abs(whole - length_) < frameTimeSlack && whole > last.time) length_ = whole;
}

// Packets have their times without being decoded. Those that an edit list hides are flagged D.
std::vector<FrameIndex::Frame> FrameIndex::listFrames(const std::string& interval) {
    const std::string packets =
        runFfprobe(info_.path, {"-select_streams", std::to_string(info_.video->index), "-read_intervals", interval,
                                "-show_entries", "packet=pts_time,dts_time,duration_time,flags", "-of", "csv=p=0"});
    std::vector<Frame> shown;
    std::vector<Frame> decoded;
    for (const std::string_view line : split(packets, '\n')) {
        const std::vector<std::string_view> fields = split(line, ',');
        if (fields.size() < 4 || fields[3].find('D') != std::string_view::npos) continue;
        const double duration = parseNumber(fields[2]).value_or(0);
        const bool isKey = fields[3].starts_with('K');
        if (const std::optional<double> time = parseNumber(fields[0]))
            shown.push_back({*time - info_.startTime, duration, isKey});
        const double following = decoded.empty() ? 0 : decoded.back().time + decoded.back().duration;
        decoded.push_back({parseNumber(fields[1]).value_or(following), duration, isKey});
    }
    if (shown.size() == decoded.size() || interval != "%") {
        std::ranges::sort(shown, {}, &Frame::time);
        return shown;
    }
    lacksTimes_ = true;
    std::ranges::sort(decoded, {}, &Frame::time);
    const double first = decoded.front().time;
    for (Frame& frame : decoded) frame.time -= first;
    return decoded;
}

// Continues the stretch if `seconds` is soon after it, and otherwise replaces it.
void FrameIndex::readFrom(double seconds) {
    const bool continues = seconds >= frames_.back().time && seconds < frames_.back().time + stretchSeconds;
    std::vector<Frame> found;
    // Frames are stored out of order, so the last few of a listing may have gaps between them.
    constexpr size_t uncertain = 16;
    const auto isUsable = [&] {
        const bool coversStart = !found.empty() && (found.front().time <= seconds || hasFirstFrame_);
        return coversStart && (hasLastFrame_ || found.back().time > seconds);
    };
    const bool hadFirstFrame = hasFirstFrame_;
    for (double reach = stretchSeconds; !isUsable(); reach *= 4) {
        const double start = (continues ? frames_.back().time : seconds) - (reach - stretchSeconds) - 1;
        hasFirstFrame_ = start <= 0;
        hasLastFrame_ = seconds + reach >= length_;
        const auto clock = [&](double time) { return fmt::format("{:.6f}", info_.startTime + time); };
        found = listFrames((hasFirstFrame_ ? "" : clock(start)) + "%" + (hasLastFrame_ ? "" : clock(seconds + reach)));
        if (!hasLastFrame_) found.resize(found.size() - std::min(found.size(), uncertain));
        // What is shown before the first key frame cannot be decoded from here.
        if (!hasFirstFrame_) found.erase(found.begin(), std::ranges::find_if(found, &Frame::isKey));
        if (hasFirstFrame_ && hasLastFrame_ && found.empty())
            fail("'{}' has changed while it was read", info_.path.string());
    }
    if (continues && !hasFirstFrame_ && found.front().time <= frames_.back().time) {
        found.insert(found.begin(), frames_.begin(),
                     std::ranges::lower_bound(frames_, found.front().time, {}, &Frame::time));
        hasFirstFrame_ = hadFirstFrame;
    }
    frames_ = std::move(found);
}

double FrameIndex::frameAt(double seconds) {
    const double within = timeWithin(seconds, length_);
    if ((within < frames_.front().time && !hasFirstFrame_) || (within >= frames_.back().time && !hasLastFrame_))
        readFrom(within);
    const auto after = std::ranges::upper_bound(frames_, within, {}, &Frame::time);
    return after == frames_.begin() ? after->time : std::prev(after)->time;
}

std::optional<size_t> FrameIndex::framesBetween(double from, double to) const {
    if (to < from || from < frames_.front().time) return std::nullopt;
    return std::ranges::lower_bound(frames_, to, {}, &Frame::time) -
           std::ranges::lower_bound(frames_, from, {}, &Frame::time);
}

Arguments FrameIndex::optionsToStartAt(double frame) const {
    const auto wanted = std::ranges::lower_bound(frames_, frame, {}, &Frame::time);
    Arguments input = mediaInput(info_.path);
    if (wanted == frames_.begin() && hasFirstFrame_) return input;
    if (lacksTimes_) return input += {"-vf", fmt::format("select=gte(n\\,{})", wanted - frames_.begin())};

    auto key = wanted;
    while (key != frames_.begin() && !key->isKey) --key;
    // Other containers may seek to a key frame after the time asked for, so start well before and drop the rest.
    const double start = key->time - (seeksExactly_ ? 2 * frameTimeSlack : 10);
    Arguments arguments;
    if (start > 0) arguments = {"-ss", fmt::format("{:.6f}", start + info_.soundLead)};
    arguments += input;
    const double before = wanted == frames_.begin() ? frame - frameTimeSlack : (std::prev(wanted)->time + frame) / 2;
    // On the file's own clock, since where ffmpeg puts 0 depends on the container and on the streams in use.
    return arguments += {"-copyts", "-vf", fmt::format("select=gte(t\\,{:.6f})", info_.startTime + before)};
}

std::vector<double> FrameIndex::frameTimes() const {
    std::vector<double> times(frames_.size());
    std::ranges::transform(frames_, times.begin(), &Frame::time);
    return times;
}

FrameRate FrameIndex::usualRate() const {
    return rateOfFrames(frameTimes(), info_.video->statedRates);
}

bool FrameIndex::isRateSteady() const {
    return keepsRate(frameTimes(), usualRate());
}

}  // namespace kiln
