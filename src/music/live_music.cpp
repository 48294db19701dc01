#include "music/live_music.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr size_t framesRemembered = size_t{8} * spectraPerSecond;
// -40 dB, which a quiet room stays below.
constexpr float quietRoom = 0.01F;

double endOf(const Track& track) {
    return static_cast<double>(track.spectrogram().frameCount() - 1) / spectraPerSecond;
}

}  // namespace

// The first beat would be a time in a window that moves.
LiveMusic::LiveMusic(const MusicSettings& settings) : settings_{.release = settings.release, .tempo = settings.tempo} {}

void LiveMusic::hear(std::span<const StereoSample> samples) {
    analyser_.add(samples);
    Spectrogram& heard = analyser_.spectrogram;
    if (heard.frameCount() == 0) return;
    heard.dropFirst(heard.frameCount() - std::min(heard.frameCount(), framesRemembered));
    const auto recent =
        std::make_shared<Track>(std::make_shared<Spectrogram>(heard), settings_, Track::Scale{.least = quietRoom});
    followBeat(*recent, endOf(*recent), static_cast<double>(samples.size()) / defaultSampleRate);

    const std::scoped_lock lock(mutex_);
    recent_ = recent;
    samples_.insert(samples_.end(), samples.begin(), samples.end());
    if (samples_.size() > defaultSampleRate) samples_.erase(samples_.begin(), samples_.end() - defaultSampleRate);
}

void LiveMusic::followBeat(const Track& recent, double now, double elapsed) {
    constexpr double secondsBetweenSearches = 0.25;
    // The newest frame's window ends this much after its time.
    constexpr double delay = 0.03;
    const double correction = beatError_ * std::min(elapsed * 2, 1.0);
    const double beat = beat_ + std::max(elapsed * beatsPerSecond_ + correction, 0.0);
    beatError_ -= correction;
    secondsSinceSearch_ += elapsed;
    if (secondsSinceSearch_ >= secondsBetweenSearches && !recent.rhythm().isGuessed) {
        beatsPerSecond_ = 1 / recent.rhythm().secondsPerBeat;
        beatError_ = std::remainder(recent.rhythm().beatAt(now + delay) - beat, 1);
    }
    secondsSinceSearch_ = std::fmod(secondsSinceSearch_, secondsBetweenSearches);
    const std::scoped_lock lock(mutex_);
    beat_ = beat;
}

double LiveMusic::valueOf(const Source& source, double) const {
    std::unique_lock lock(mutex_);
    if (source.signal == Signal::Beat) return beat_;
    const std::shared_ptr<const Track> recent = recent_;
    lock.unlock();
    if (!recent) return source.signal == Signal::Onset ? longAgo : 0;
    // A hit's time may be a frame after the newest.
    return recent->valueOf(source, endOf(*recent) + (source.signal == Signal::Onset ? 0.02 : 0));
}

void LiveMusic::read(double start, int64_t first, std::span<StereoSample> samples) {
    const std::scoped_lock lock(mutex_);
    int64_t at = std::ssize(samples_) + std::llround(start * defaultSampleRate) + first;
    for (StereoSample& sample : samples) {
        sample = at >= 0 && at < std::ssize(samples_) ? samples_[at] : StereoSample{};
        ++at;
    }
}

}  // namespace kiln
