#include "music/recorded_music.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <deque>

#include "core/notes.h"
#include "music/track.h"

namespace kiln {
namespace {

std::shared_ptr<const Spectrogram> cachedSpectrogram(const Recording& recording, double seconds) {
    struct Cached {
        std::string key;
        std::mutex making;
        std::shared_ptr<const Spectrogram> spectrogram;
    };
    constexpr size_t mostKept = 4;
    static std::mutex mutex;
    static std::deque<std::shared_ptr<Cached>> recent;

    std::unique_lock lock(mutex);
    const std::string key = fmt::format("{} {}", seconds, recording.identity);
    const auto known = std::ranges::find(recent, key, &Cached::key);
    const std::shared_ptr<Cached> entry =
        known != recent.end() ? *known : recent.emplace_front(std::make_shared<Cached>());
    entry->key = key;
    if (recent.size() > mostKept) recent.pop_back();
    lock.unlock();

    const std::scoped_lock making(entry->making);
    if (!entry->spectrogram)
        entry->spectrogram = std::make_shared<Spectrogram>(spectrogramOf(*recording.open(), seconds));
    return entry->spectrogram;
}

class RecordedMusic : public Music {
public:
    RecordedMusic(Recording recording, const MusicSettings& settings)
        : recording_(std::move(recording)), settings_(settings) {}

    double valueOf(const Source& source, double time) const override {
        if (recording_.ending == Recording::Ending::Repeats)
            time -= recording_.seconds * std::floor(time / recording_.seconds);
        const std::shared_ptr<const Track> track = trackAt(time);
        if (source.signal == Signal::Beat && track->rhythm().isGuessed && !hasWarned_.exchange(true))
            reportOnce(
                warning("the soundtrack has no beat that Kiln can find, so @beat counts 120 a minute; give --tempo"));
        return track->valueOf(source, time);
    }

    std::shared_ptr<const Track> trackAt(double time) const override {
        // Each span is twice as long as the one before.
        size_t index = 0;
        double seconds = recording_.seconds;
        // A frame's last motion-blur sample is a little past the end.
        constexpr double overhang = 0.1;
        for (;
             recording_.ending == Recording::Ending::GoesOn && time > seconds + overhang && seconds <= maxMusicSeconds;
             ++index)
            seconds = std::max(2 * seconds, 1.0);
        if (seconds > maxMusicSeconds)
            fail("following this soundtrack means analysing more than the limit of {} hours", maxMusicSeconds / 3600);
        Span& span = spans_.at(index);
        const std::scoped_lock lock(span.mutex);
        if (!span.track) {
            span.track = std::make_shared<Track>(cachedSpectrogram(recording_, seconds), settings_,
                                                 Track::Scale{.seconds = recording_.seconds});
        }
        return span.track;
    }

private:
    struct Span {
        std::mutex mutex;
        std::shared_ptr<const Track> track;
    };

    Recording recording_;
    MusicSettings settings_;
    mutable std::array<Span, 16> spans_;
    mutable std::atomic<bool> hasWarned_ = false;
};

}  // namespace

std::shared_ptr<const Music> listenTo(Recording recording, const MusicSettings& settings) {
    return std::make_shared<RecordedMusic>(std::move(recording), settings);
}

}  // namespace kiln
