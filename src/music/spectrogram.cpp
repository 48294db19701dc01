#include "music/spectrogram.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <kissfft/kissfft.hh>
#include <numbers>

#include "core/interrupt.h"

namespace kiln {
namespace {

// Two periods of a kick drum at 50 Hz, so that its level does not ripple.
constexpr size_t windowSamples = 2048;
constexpr double bandsPerOctave = 6;

// A drum fills a window best a hundredth of a second after it is hit. So each window lies that much after its frame's
// time, and the level peaks on the hit.
size_t samplesBeforeFrame(int sampleRate) {
    return windowSamples / 2 - sampleRate / spectraPerSecond;
}

}  // namespace

std::vector<float> Spectrogram::amplitudes(FrequencyBand band) const {
    std::vector<std::pair<size_t, float>> shares;
    for (size_t i = 0; i < bandCount(); ++i) {
        const double overlap = std::min(band.high, edges[i + 1]) - std::max(band.low, edges[i]);
        if (overlap > 0) shares.emplace_back(i, overlap / (edges[i + 1] - edges[i]));
    }
    std::vector<float> result(frameCount());
    for (size_t i = 0; i < result.size(); ++i) {
        float power = 0;
        for (const auto& [index, share] : shares) power += frame(i)[index] * share;
        result[i] = std::sqrt(power);
    }
    return result;
}

void Spectrogram::dropFirst(size_t frames) {
    powers.erase(powers.begin(), powers.begin() + static_cast<ptrdiff_t>(frames * bandCount()));
    peaks.erase(peaks.begin(), peaks.begin() + static_cast<ptrdiff_t>(frames));
}

struct SpectrumAnalyser::Transform {
    Transform() {
        for (size_t i = 0; i < windowSamples; ++i)
            hann.at(i) =
                static_cast<float>(std::pow(std::sin(std::numbers::pi * static_cast<double>(i) / windowSamples), 2));
    }

    kissfft<float> fft{windowSamples / 2, false};
    std::array<float, windowSamples> hann = {};
    std::array<float, windowSamples> windowed = {};
    std::array<std::complex<float>, windowSamples / 2> bins;
};

SpectrumAnalyser::SpectrumAnalyser(int sampleRate)
    : sampleRate_(sampleRate), transform_(std::make_unique<Transform>()), pending_(samplesBeforeFrame(sampleRate)) {
    // Bin 0 is left out, since a constant offset makes no sound.
    for (size_t bin = 1; bin < windowSamples / 2;) {
        firstBins_.push_back(bin);
        bin = std::max<size_t>(bin + 1, std::lround(static_cast<double>(bin) * std::exp2(1 / bandsPerOctave)));
    }
    firstBins_.push_back(windowSamples / 2);
    for (const size_t bin : firstBins_)
        spectrogram.edges.push_back((static_cast<double>(bin) - 0.5) * sampleRate / windowSamples);
    spectrogram.edges.front() = 0;
}

SpectrumAnalyser::~SpectrumAnalyser() = default;

void SpectrumAnalyser::add(std::span<const StereoSample> samples) {
    for (const auto& [left, right] : samples)
        pending_.push_back(std::isfinite(left + right) ? std::clamp((left + right) / 2, -1.0F, 1.0F) : 0);
    size_t start = 0;
    for (; start + windowSamples <= pending_.size(); start += sampleRate_ / spectraPerSecond)
        addFrame(std::span(pending_).subspan(start, windowSamples));
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<ptrdiff_t>(start));
}

void SpectrumAnalyser::addFrame(std::span<const float> window) {
    auto& [fft, hann, windowed, bins] = *transform_;
    std::ranges::transform(window, hann, windowed.begin(), std::multiplies());
    fft.transform_real(windowed.data(), bins.data());
    // Half the power is in the mirrored bins, and the window's own mean square is 3/8.
    constexpr float scale = 2 / (0.375F * windowSamples * windowSamples);
    for (size_t band = 0; band + 1 < firstBins_.size(); ++band) {
        float power = 0;
        for (size_t bin = firstBins_[band]; bin < firstBins_[band + 1]; ++bin)
            power += bins[bin].real() * bins[bin].real() + bins[bin].imag() * bins[bin].imag();
        spectrogram.powers.push_back(power * scale);
    }
    float peak = 0;
    for (const float sample : window.subspan(samplesBeforeFrame(sampleRate_), sampleRate_ / spectraPerSecond))
        peak = std::max(peak, std::abs(sample));
    spectrogram.peaks.push_back(peak);
}

Spectrogram spectrogramOf(SoundSource& sound, double seconds) {
    constexpr int64_t samplesAtOnce = int64_t{1} << 18;
    const int64_t count = std::llround(seconds * sound.sampleRate());
    SpectrumAnalyser analyser(sound.sampleRate());
    // Each block is analysed while the next is read.
    std::future<void> analysing;
    for (int64_t first = 0; first < count; first += samplesAtOnce) {
        throwIfInterrupted();
        std::vector<StereoSample> block(std::min(samplesAtOnce, count - first));
        sound.read(0, first, block);
        if (analysing.valid()) analysing.get();
        analysing = std::async(std::launch::async, [&analyser, samples = std::move(block)] { analyser.add(samples); });
    }
    if (analysing.valid()) analysing.get();
    analyser.add(std::vector<StereoSample>(windowSamples));
    return std::move(analyser.spectrogram);
}

}  // namespace kiln
