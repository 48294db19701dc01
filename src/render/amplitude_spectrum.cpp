#include "render/amplitude_spectrum.h"

#include <cmath>
#include <kissfft/kissfft.hh>

#include "core/interrupt.h"
#include "media/resample.h"

namespace kiln {
namespace {

constexpr int amplitudeCount = 1024;
constexpr double ticksPerSecond = 60;
// The share of the last frame that is kept, for the smoothed texture and for the one that is summed.
constexpr float keptWhenSmoothed = 0.9F;
constexpr float keptWhenSummed = 0.6F;
// What is older has a weight of under 0.9^128, or a millionth.
constexpr int64_t ticksSmoothed = 128;
// The sum starts again each hour, so that a late frame has a bounded past.
constexpr int64_t ticksSummed = int64_t{3600} * 60;

std::vector<float> amplitudesBefore(SoundSource& sound, double time) {
    constexpr double captureRate = 44100;
    constexpr size_t length = 2 * amplitudeCount;
    static const kissfft<float> fft(amplitudeCount, false);
    std::vector<float> mixed;
    for (const StereoSample& sample :
         resample(sound, time - length / captureRate, sound.sampleRate() / captureRate, length))
        mixed.push_back((sample.left + sample.right) / 2);
    std::vector<std::complex<float>> bins(amplitudeCount);
    fft.transform_real(mixed.data(), bins.data());
    // The library keeps the highest bin in the imaginary part of the lowest.
    bins[0].imag(0);
    std::vector<float> amplitudes(amplitudeCount);
    for (int i = 0; i < amplitudeCount; ++i) amplitudes[i] = 2 * std::sqrt(std::norm(bins[i])) / amplitudeCount;
    return amplitudes;
}

void blendInto(std::vector<float>& smoothed, const std::vector<float>& latest, float kept) {
    for (size_t i = 0; i < smoothed.size(); ++i) smoothed[i] = smoothed[i] * kept + latest[i] * (1 - kept);
}

Picture rowOfAmplitudes(const std::vector<float>& values) {
    Picture picture({amplitudeCount, 1}, true);
    for (size_t i = 0; i < values.size(); ++i) picture.set(i, {values[i], 0, 0, 1});
    return picture;
}

}  // namespace

void AmplitudeSpectrum::addToSum(const std::vector<float>& amplitudes) {
    constexpr float wrapsAt = 1024;
    blendInto(smoothed_, amplitudes, keptWhenSummed);
    for (int i = 0; i < amplitudeCount; ++i) {
        sum_[i] += smoothed_[i];
        if (sum_[i] > wrapsAt) sum_[i] -= wrapsAt;
    }
}

const std::vector<float>& AmplitudeSpectrum::amplitudesOfTick(SoundSource& sound, int64_t tick) {
    std::vector<float>& amplitudes = recent_[tick];
    if (amplitudes.empty()) amplitudes = amplitudesBefore(sound, static_cast<double>(tick) / ticksPerSecond);
    return amplitudes;
}

std::vector<float> AmplitudeSpectrum::smoothedUpTo(SoundSource& sound, int64_t tick) {
    std::erase_if(recent_, [&](const auto& kept) { return kept.first > tick || kept.first <= tick - ticksSmoothed; });
    std::vector<float> smoothed(amplitudeCount);
    for (int64_t each = std::max<int64_t>(tick - ticksSmoothed + 1, 0); each <= tick; ++each)
        blendInto(smoothed, amplitudesOfTick(sound, each), keptWhenSmoothed);
    return smoothed;
}

std::vector<float> AmplitudeSpectrum::summedUpTo(SoundSource& sound, int64_t tick) {
    const int64_t first = std::max<int64_t>(tick, 0) / ticksSummed * ticksSummed;
    if (sum_.empty() || first != firstTick_ || tick + 1 < nextTick_) {
        firstTick_ = nextTick_ = first;
        smoothed_ = sum_ = std::vector<float>(amplitudeCount);
    }
    for (; nextTick_ <= tick; ++nextTick_) {
        throwIfInterrupted();
        addToSum(amplitudesBefore(sound, static_cast<double>(nextTick_) / ticksPerSecond));
    }
    return sum_;
}

Picture AmplitudeSpectrum::at(SoundSource& sound, double time) {
    // A time such as 0.1 is a hair short of its tick in binary.
    const auto tick = static_cast<int64_t>(std::floor(time * ticksPerSecond + 1e-6));
    if (rows_ == SoundRows::Amplitudes) return rowOfAmplitudes(amplitudesBefore(sound, time));
    return rowOfAmplitudes(rows_ == SoundRows::SmoothedAmplitudes ? smoothedUpTo(sound, tick)
                                                                  : summedUpTo(sound, tick));
}

Picture AmplitudeSpectrum::next(SoundSource& latest) {
    const std::vector<float> amplitudes = amplitudesBefore(latest, 0);
    smoothed_.resize(amplitudeCount);
    sum_.resize(amplitudeCount);
    if (rows_ == SoundRows::SummedAmplitudes) {
        addToSum(amplitudes);
        return rowOfAmplitudes(sum_);
    }
    blendInto(smoothed_, amplitudes, rows_ == SoundRows::Amplitudes ? 0 : keptWhenSmoothed);
    return rowOfAmplitudes(smoothed_);
}

}  // namespace kiln
