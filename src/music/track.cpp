#include "music/track.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

// Lets each level fall no faster than by a factor of e in this time.
void limitFall(auto first, const auto& end, double seconds) {
    const auto kept = static_cast<float>(seconds > 0 ? std::exp(-1 / (seconds * spectraPerSecond)) : 0);
    // Far below what shows, and far above the denormal numbers, which are slow.
    constexpr float nothing = 1e-9F;
    for (float last = 0; first != end; ++first) last = *first = std::max(*first, last > nothing ? last * kept : 0);
}

}  // namespace

MusicSettings MusicSettings::over(const MusicSettings& defaults) const {
    MusicSettings merged = *this;
    for (const auto field :
         {&MusicSettings::attack, &MusicSettings::release, &MusicSettings::tempo, &MusicSettings::firstBeat}) {
        if (!(merged.*field)) merged.*field = defaults.*field;
    }
    return merged;
}

Track::Track(std::shared_ptr<const Spectrogram> spectrogram, MusicSettings settings, Scale scale)
    : spectrogram_(std::move(spectrogram)), settings_(settings), scale_(scale) {}

float Track::loudest(const std::vector<float>& amplitudes) const {
    const double frames = std::min(scale_.seconds * spectraPerSecond, static_cast<double>(amplitudes.size()));
    return frames < 1 ? 0 : std::ranges::max(std::span(amplitudes).first(static_cast<size_t>(frames)));
}

std::vector<float> Track::measure(FrequencyBand band) const {
    // A band that holds only what leaks from its neighbours stays low.
    constexpr float leastShare = 0.03F;
    std::vector<float> levels = spectrogram_->amplitudes(band);
    const float full =
        std::max({loudest(levels), leastShare * loudest(spectrogram_->amplitudes(wholeBand)), scale_.least});
    for (float& level : levels) level = std::min(level / full, 1.0F);
    limitFall(levels.begin(), levels.end(), settings_.release.value_or(usualRelease));
    limitFall(levels.rbegin(), levels.rend(), settings_.attack.value_or(0));
    return levels;
}

const std::vector<float>& Track::levels(FrequencyBand band) const {
    const std::scoped_lock lock(mutex_);
    const auto known = levels_.find(band);
    return known != levels_.end() ? known->second : levels_.emplace(band, measure(band)).first->second;
}

const Rhythm& Track::rhythm() const {
    const std::scoped_lock lock(mutex_);
    if (!rhythm_) rhythm_ = findRhythm(*spectrogram_, settings_);
    return *rhythm_;
}

double Track::valueOf(const Source& source, double time) const {
    if (source.signal == Signal::Onset) return rhythm().sinceHit(time);
    if (source.signal == Signal::Beat) return rhythm().beatAt(time);
    const std::vector<float>& frames = levels(source.band);
    const double place = std::clamp(time * spectraPerSecond, -1.0, static_cast<double>(frames.size()));
    const auto before = static_cast<int64_t>(std::floor(place));
    const auto at = [&](int64_t index) { return index >= 0 && index < std::ssize(frames) ? frames[index] : 0.0; };
    return std::lerp(at(before), at(before + 1), place - static_cast<double>(before));
}

}  // namespace kiln
