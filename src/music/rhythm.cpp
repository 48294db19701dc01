#include "music/rhythm.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

// A number for each frame.
using Curve = std::vector<float>;

// A window is half full of a hit about a frame before the hit's own.
constexpr double riseLeadFrames = 1.2;

// Straight between frames, and 0 outside.
double sampleOf(const Curve& curve, double frame) {
    const auto at = [&](int64_t index) { return index >= 0 && index < std::ssize(curve) ? curve[index] : 0.0; };
    const auto before = static_cast<int64_t>(std::floor(frame));
    return std::lerp(at(before), at(before + 1), frame - static_cast<double>(before));
}

// How much louder the bands are a frame later than a frame before. Cymbals count for half, since they often fall
// between the beats.
Curve riseOf(const Spectrogram& spectrogram) {
    const auto amplitude = [&](int64_t frame, size_t band) {
        const int64_t last = static_cast<int64_t>(spectrogram.frameCount()) - 1;
        return frame < 0 ? 0 : std::sqrt(spectrogram.frame(std::min(frame, last))[band]);
    };
    Curve rise(spectrogram.frameCount());
    for (int64_t frame = 0; frame < std::ssize(rise); ++frame) {
        float sum = 0;
        for (size_t band = 0; band < spectrogram.bandCount(); ++band) {
            // A note that only slides in from the band above, as a kick drum's does, is no new hit.
            const float above = amplitude(frame - 2, std::min(band + 1, spectrogram.bandCount() - 1));
            const float gain = std::max(amplitude(frame + 1, band) - std::max(amplitude(frame - 1, band), above), 0.0F);
            sum += gain * gain * (spectrogram.edges[band] > trebleBand.low ? 0.25F : 1);
        }
        rise[frame] = std::sqrt(sum);
    }
    return rise;
}

// Of the hit whose rise peaks at this frame, by a parabola through its neighbours.
double timeOfPeak(const Curve& rise, int64_t frame) {
    const auto at = static_cast<double>(frame);
    const double before = sampleOf(rise, at - 1);
    const double after = sampleOf(rise, at + 1);
    const double bend = before - 2 * sampleOf(rise, at) + after;
    const double shift = bend < 0 ? std::clamp((before - after) / (2 * bend), -1.0, 1.0) : 0;
    // What is already sounding when the track begins was hit at its very start.
    return frame == 0 ? 0 : (at + shift + riseLeadFrames) / spectraPerSecond;
}

std::vector<double> hitsIn(const Curve& rise) {
    constexpr int64_t apart = 5;
    constexpr int64_t around = 20;
    constexpr float faintest = 3e-4F;
    const float least = std::max(0.1F * std::ranges::max(rise), faintest);
    const auto near = [&](int64_t frame, int64_t reach) {
        return std::span(rise.begin() + std::max<int64_t>(frame - reach, 0),
                         rise.begin() + std::min(frame + reach + 1, std::ssize(rise)));
    };
    std::vector<double> hits;
    for (int64_t frame = 0; frame < std::ssize(rise); ++frame) {
        if (rise[frame] < least || &*std::ranges::max_element(near(frame, apart)) != &rise[frame]) continue;
        const auto context = near(frame, around);
        const double mean = std::accumulate(context.begin(), context.end(), 0.0) / static_cast<double>(context.size());
        if (rise[frame] > 2 * mean) hits.push_back(timeOfPeak(rise, frame));
    }
    return hits;
}

// The frames in a beat, at a tempo from 70 to 140, or a multiple of that.
double strongestPeriod(const Curve& rise) {
    constexpr double shortest = 60.0 / 140 * spectraPerSecond;
    constexpr int beatsCompared = 4;
    const double mean = std::accumulate(rise.begin(), rise.end(), 0.0) / static_cast<double>(rise.size());
    Curve likeness(static_cast<size_t>(2 * shortest * beatsCompared) + 2);
    for (size_t lag = 0; lag < likeness.size(); ++lag) {
        double sum = 0;
        for (size_t i = lag; i < rise.size(); ++i) sum += (rise[i] - mean) * (rise[i - lag] - mean);
        likeness[lag] = static_cast<float>(sum);
    }
    constexpr int steps = 1000;
    std::pair<double, double> best = {-HUGE_VAL, shortest};
    for (int step = 0; step < steps; ++step) {
        const double period = shortest * std::exp2(1.0 * step / steps);
        double score = sampleOf(likeness, period / 2) / 2;
        for (int beats = 1; beats <= beatsCompared; ++beats) score += sampleOf(likeness, period * beats);
        best = std::max(best, {score, period});
    }
    return best.second;
}

// The frames of the beats, from the first hit to the last.
std::vector<int64_t> trackBeats(const Curve& rise, double period, const std::vector<double>& hits) {
    // A beat that comes 5% early or late costs a quarter of the curve's root mean square.
    constexpr double tightness = 100;
    const double scale =
        std::sqrt(std::inner_product(rise.begin(), rise.end(), rise.begin(), 0.0) / static_cast<double>(rise.size()));
    std::vector<double> costs(static_cast<size_t>(2 * period));
    for (size_t gap = 1; gap < costs.size(); ++gap)
        costs[gap] = tightness * scale * std::pow(std::log(static_cast<double>(gap) / period), 2);

    const auto frameOf = [&](double time) {
        return std::clamp<int64_t>(std::llround(time * spectraPerSecond), 0, std::ssize(rise) - 1);
    };
    const int64_t first = frameOf(hits.front() - 0.04);
    const int64_t last = frameOf(hits.back() + 0.02);
    std::vector<double> scores(rise.begin(), rise.end());
    std::vector<int64_t> earlier(rise.size(), -1);
    for (int64_t frame = first; frame <= last; ++frame) {
        // Any frame of the first beat may begin the path.
        double best = static_cast<double>(frame - first) < period ? 0 : -HUGE_VAL;
        for (auto gap = static_cast<int64_t>(period / 2); gap < std::ssize(costs) && frame - gap >= first; ++gap) {
            const double score = scores[frame - gap] - costs[gap];
            if (score > best) std::tie(best, earlier[frame]) = std::pair(score, frame - gap);
        }
        scores[frame] += best;
    }
    const int64_t ending = std::max(last - static_cast<int64_t>(period), first);
    std::vector<int64_t> beats;
    for (int64_t frame = std::max_element(scores.begin() + ending, scores.begin() + last + 1) - scores.begin();
         frame >= 0; frame = earlier[frame])
        beats.push_back(frame);
    std::ranges::reverse(beats);
    return beats;
}

// Whether what falls half way between the beats is strong enough to be beats too.
bool hasBeatsBetween(const Curve& rise, const std::vector<int64_t>& beats) {
    const auto strengthAt = [&](double share) {
        double sum = 0;
        for (size_t i = 1; i < beats.size(); ++i) {
            const double frame = std::lerp(static_cast<double>(beats[i - 1]), static_cast<double>(beats[i]), share);
            sum += std::max({sampleOf(rise, frame - 1), sampleOf(rise, frame), sampleOf(rise, frame + 1)});
        }
        return sum;
    };
    const double halves = strengthAt(0.5);
    const double quarters = (strengthAt(0.25) + strengthAt(0.75)) / 2;
    // A loud snare drum is above the first bound, and a hi-hat below. A soft one still stands over hi-hats of its own.
    const bool isSubdivided = quarters > 0.12 * halves && quarters < 0.55 * halves;
    return halves > (isSubdivided ? 0.15 : 0.3) * strengthAt(0);
}

// The first of the evenly spaced beats that meet the most hits.
double firstBeatAt(double secondsPerBeat, const Curve& rise, double firstHit) {
    constexpr int steps = 250;
    std::pair<double, double> best = {0, 0};
    for (int step = 0; step < steps; ++step) {
        const double start = firstHit - 0.03 + secondsPerBeat * step / steps;
        double sum = 0;
        const double count = (static_cast<double>(rise.size()) / spectraPerSecond - start) / secondsPerBeat;
        for (int beat = 0; beat < count; ++beat)
            sum += sampleOf(rise, (start + beat * secondsPerBeat) * spectraPerSecond - riseLeadFrames);
        best = std::max(best, {sum, start});
    }
    return std::max(best.second, 0.0);
}

void followBeats(const Curve& rise, Rhythm& rhythm) {
    constexpr double shortestPeriod = 60.0 / 185 * spectraPerSecond;
    const double period = strongestPeriod(rise);
    std::vector<int64_t> frames = trackBeats(rise, period, rhythm.hits);
    rhythm.secondsPerBeat = period / spectraPerSecond;
    if (period / 2 >= shortestPeriod && hasBeatsBetween(rise, frames))
        frames = trackBeats(rise, period / 2, rhythm.hits);
    rhythm.beats.clear();
    for (const int64_t frame : frames) rhythm.beats.push_back(timeOfPeak(rise, frame));
    if (frames.size() > 1)
        rhythm.secondsPerBeat = (rhythm.beats.back() - rhythm.beats.front()) / static_cast<double>(frames.size() - 1);
}

}  // namespace

double Rhythm::beatAt(double time) const {
    const size_t next = std::ranges::upper_bound(beats, time) - beats.begin();
    if (next == 0) return (time - beats.front()) / secondsPerBeat;
    const double span = next == beats.size() ? secondsPerBeat : beats[next] - beats[next - 1];
    return static_cast<double>(next - 1) + (time - beats[next - 1]) / span;
}

double Rhythm::timeOfBeat(double beat) const {
    const auto last = static_cast<double>(beats.size() - 1);
    if (beat <= 0) return beats.front() + beat * secondsPerBeat;
    if (beat >= last) return beats.back() + (beat - last) * secondsPerBeat;
    const auto whole = static_cast<size_t>(beat);
    return std::lerp(beats[whole], beats[whole + 1], beat - static_cast<double>(whole));
}

double Rhythm::sinceHit(double time) const {
    const auto next = std::ranges::upper_bound(hits, time);
    return next == hits.begin() ? longAgo : time - *std::prev(next);
}

Rhythm findRhythm(const Spectrogram& spectrogram, const MusicSettings& settings) {
    const Curve rise = riseOf(spectrogram);
    Rhythm rhythm{.hits = rise.empty() ? std::vector<double>() : hitsIn(rise)};
    constexpr size_t fewestHits = 3;
    if (settings.tempo) {
        rhythm.secondsPerBeat = 60 / *settings.tempo;
        const bool isFound = !settings.firstBeat && !rhythm.hits.empty();
        rhythm.beats = {isFound ? firstBeatAt(rhythm.secondsPerBeat, rise, rhythm.hits.front())
                                : settings.firstBeat.value_or(0)};
        return rhythm;
    }
    rhythm.isGuessed = rhythm.hits.size() < fewestHits;
    if (!rhythm.isGuessed) followBeats(rise, rhythm);
    if (settings.firstBeat) {
        // The beats that were found are counted from this one.
        std::erase_if(rhythm.beats,
                      [&](double time) { return time < *settings.firstBeat + rhythm.secondsPerBeat / 2; });
        rhythm.beats.insert(rhythm.beats.begin(), *settings.firstBeat);
    }
    return rhythm;
}

}  // namespace kiln
