#include "studio/live/automation.h"

#include <algorithm>
#include <cmath>

#include "expression/key_edits.h"
#include "studio/timeline/parameter_keys.h"

namespace kiln {
namespace {

// A reload may have changed the parameter's type.
bool suits(const Parameter& parameter, const SliderMove& move) {
    return parameter.isResizable || std::ssize(move.value) == parameter.type.components();
}

}  // namespace

double Automation::timeAgo(double age) const {
    const double time = transport_.time - (transport_.isPlaying ? age * transport_.speed : 0);
    return std::max(time, recordingSince_.value_or(std::min(transport_.time, 0.0)));
}

void Automation::move(const std::string& name, const Numbers& numbers, double age) {
    followClock();
    const Parameter& parameter = *findNamed(adjustments_.parameters(), name);
    const Numbers value = fittedTo(parameter, numbers, {});
    if (isRecording() || (isKeyed(parameter) && transport_.isPlaying)) {
        std::vector<SliderMove>& moves = moves_[name];
        if (!isRecording() || (!moves.empty() && moves.back().value.size() != value.size())) moves.clear();
        if (!moves.empty() && moves.back().value == value) return;
        moves.push_back({std::max(timeAgo(age), moves.empty() ? -HUGE_VAL : moves.back().time), value});
        ++revision_;
    } else if (isKeyed(parameter)) {
        adjustments_.set(
            withLane(parameter, withKey(keysOf(parameter), transport_.time, keyValueFor(parameter, value))));
    } else {
        adjustments_.set(withSliderHeld(parameter, value));
    }
}

void Automation::tap(double age) {
    followClock();
    if (!isRecording()) taps_.clear();
    taps_.push_back(roundedKeyTime(timeAgo(age)));
    ++revision_;
}

void Automation::toggleKey(const std::string& name) {
    const Parameter& parameter = *findNamed(adjustments_.parameters(), name);
    const double time = transport_.time;
    std::vector<Key> keys = isKeyed(parameter) ? keysOf(parameter) : std::vector<Key>();
    if (const std::optional<size_t> index = keyAt(keys, time)) {
        keys.erase(keys.begin() + static_cast<ptrdiff_t>(*index));
        return adjustments_.set(withLane(parameter, std::move(keys)));
    }
    const Expression value = keyValueFor(parameter, sliderAt(asPlayed(parameter), time).value());
    adjustments_.set(withSliderKeyed(parameter, withKey(std::move(keys), time, value)));
}

void Automation::startRecording() {
    transport_.isPlaying = true;
    followClock();
    recordingSince_ = transport_.time;
    // What is held now is where the recording begins.
    for (auto& [name, moves] : moves_) moves.front().time = transport_.time;
    taps_.clear();
}

void Automation::stopRecording() {
    if (!recordingSince_) return;
    const TimeRange recorded = {*std::exchange(recordingSince_, std::nullopt), seen_.time};
    for (const auto& [name, moves] : std::exchange(moves_, {})) {
        const Parameter* parameter = findNamed(adjustments_.parameters(), name);
        if (parameter && suits(*parameter, moves.back()))
            adjustments_.set(withRecording(*parameter, moves, recorded.end, transport_.rate.secondsAt(1)));
    }
    if (!taps_.empty()) {
        std::vector<double> all = std::exchange(taps_, {});
        std::ranges::copy_if(adjustments_.taps(), std::back_inserter(all),
                             [&](double time) { return time < recorded.start || time > recorded.end; });
        std::ranges::sort(all);
        adjustments_.setTaps(std::move(all));
    }
    ++revision_;
}

void Automation::followClock() {
    const bool hasJumped = transport_.seekCount != seen_.seekCount;
    const bool hasStopped = seen_.isPlaying && !transport_.isPlaying;
    // Following the sound card can also set the clock back, but only by a little.
    const bool hasLooped = transport_.loops && transport_.time < seen_.time - transport_.loop().length() / 2;
    if (hasJumped || hasStopped || hasLooped) stopRecording();
    if ((hasJumped || hasLooped) && !std::exchange(taps_, {}).empty()) ++revision_;
    if ((hasJumped || hasStopped) && !std::exchange(moves_, {}).empty()) ++revision_;
    seen_ = transport_;
}

Parameter Automation::asPlayed(const Parameter& parameter) const {
    const auto held = moves_.find(parameter.name);
    const bool isHeld = held != moves_.end() && suits(parameter, held->second.back());
    return isHeld ? withSliderHeld(parameter, held->second.back().value) : parameter;
}

std::vector<Parameter> Automation::parameters() const {
    std::vector<Parameter> played;
    played.reserve(adjustments_.parameters().size());
    for (const Parameter& parameter : adjustments_.parameters()) played.push_back(asPlayed(parameter));
    return played;
}

std::vector<double> Automation::taps() const {
    std::vector<double> all = adjustments_.taps();
    all.insert(all.end(), taps_.begin(), taps_.end());
    std::ranges::sort(all);
    return all;
}

}  // namespace kiln
