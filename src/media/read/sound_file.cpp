#include <algorithm>
#include <cmath>
#include <deque>

#include "core/diagnostic.h"
#include "media/read/media_info.h"
#include "media/sound_source.h"

namespace kiln {
namespace {

// Decodes as far as it is read, and keeps what is recent, since a spectrum reads the same samples many times.
class SoundFile : public SoundSource {
public:
    SoundFile(const std::filesystem::path& path, double period)
        : info_(probeMedia(path)), period_(std::llround(period * defaultSampleRate)) {}

    int sampleRate() const override { return defaultSampleRate; }

    void read(double start, int64_t first, std::span<StereoSample> samples) override {
        std::ranges::fill(samples, StereoSample{});
        for (int64_t at = std::llround(start * defaultSampleRate) + first; !samples.empty();) {
            if (period_ > 0) at = (at % period_ + period_) % period_;
            const int64_t untilEdge = at < 0 ? -at : period_ > 0 ? period_ - at : INT64_MAX;
            const int64_t run = std::min({static_cast<int64_t>(samples.size()), untilEdge, second});
            if (at >= 0 && at < length_) copyDecoded(at, samples.first(run));
            samples = samples.subspan(run);
            at += run;
        }
    }

private:
    static constexpr int64_t second = defaultSampleRate;
    // Nothing this near is sought, so short sounds are exact in containers whose times are rounded.
    static constexpr int64_t reach = 30 * second;

    int64_t endOfRecent() const { return firstRecent_ + std::ssize(recent_); }

    void copyDecoded(int64_t at, std::span<StereoSample> samples) {
        const int64_t end = at + std::ssize(samples);
        if (at < firstRecent_ || at > endOfRecent() + reach || (!ffmpeg_ && endOfRecent() < length_)) startBefore(at);
        while (ffmpeg_ && endOfRecent() < end) decodeMore();
        // Past the end there is nothing to copy, which leaves silence.
        const int64_t count = std::min(end, endOfRecent()) - at;
        if (count > 0) std::copy_n(recent_.begin() + (at - firstRecent_), count, samples.begin());
    }

    void startBefore(int64_t sample) {
        // A decoder needs some sound before it settles, and some containers seek late.
        constexpr int64_t marginSeconds = 10;
        const int64_t seconds = sample < reach ? 0 : sample / second - marginSeconds;
        Arguments arguments;
        if (seconds > 0) arguments = {"-ss", std::to_string(seconds)};
        arguments += mediaInput(info_.path);
        // Pads a sound that starts after its video does. Mono goes to both sides at its own level.
        const std::string filters = std::string(info_.soundChannels == 1 ? "pan=stereo|c0=c0|c1=c0," : "") +
                                    "aresample=first_pts=0:async=1:ochl=stereo:rematrix_maxval=1:clev=1";
        arguments += {"-map", "0:a:0", "-af", filters, "-ar", std::to_string(second), "-f", "f32le", "pipe:"};
        // In MPEG-TS, ffmpeg counts time from the first of the streams in use, so the video must be one of them.
        if (info_.container.starts_with("mpeg"))
            arguments += {"-map", "0:V:0?", "-map", "0:a:0", "-c", "copy", "-f", "null", "-"};
        ffmpeg_ = startFfmpeg(arguments);
        recent_.clear();
        firstRecent_ = seconds * second - std::llround(info_.soundLead * second);
    }

    void decodeMore() {
        std::vector<StereoSample> block(second / 4);
        const size_t count = ffmpeg_->output().read(std::as_writable_bytes(std::span(block))) / sizeof(StereoSample);
        recent_.insert(recent_.end(), block.begin(), block.begin() + static_cast<ptrdiff_t>(count));
        if (const int64_t excess = std::ssize(recent_) - 2 * reach; excess > 0) {
            recent_.erase(recent_.begin(), recent_.begin() + excess);
            firstRecent_ += excess;
        }
        if (count == block.size()) return;
        if (!std::exchange(ffmpeg_, nullptr)->succeeds()) fail("cannot decode the sound of '{}'", info_.path.string());
        length_ = endOfRecent();
    }

    MediaInfo info_;
    int64_t period_;
    // There is only silence from here on.
    int64_t length_ = INT64_MAX;
    std::unique_ptr<Process> ffmpeg_;
    std::deque<StereoSample> recent_;
    int64_t firstRecent_ = 0;
};

}  // namespace

std::unique_ptr<SoundSource> openSoundFile(const std::filesystem::path& path, double period) {
    return std::make_unique<SoundFile>(path, period);
}

}  // namespace kiln
