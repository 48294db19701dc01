#include "render/sound_texture.h"

#include <cmath>
#include <kissfft/kissfft.hh>
#include <numbers>
#include <numeric>

#include "media/resample.h"

namespace kiln {
namespace {

constexpr int textureColumns = 512;
// That of iSampleRate, by which shaders turn a column into a frequency.
constexpr int analysisRate = 44100;
constexpr size_t windowLength = 2048;
// A browser blends each spectrum into the last at 60 Hz. Summing the recent ones gives the same with no history.
constexpr double smoothing = 0.8;
constexpr size_t windowsSummed = 16;

float mono(const StereoSample& sample) {
    return (sample.left + sample.right) / 2;
}

const std::vector<float>& blackmanWindow() {
    static const std::vector<float> window = [] {
        std::vector<float> weights(windowLength);
        for (size_t i = 0; i < windowLength; ++i) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(i) / windowLength;
            weights[i] = static_cast<float>(0.42 - 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle));
        }
        return weights;
    }();
    return window;
}

std::vector<float> spectrum(std::span<const StereoSample> samples, size_t hop) {
    const kissfft<float> fft(windowLength / 2, false);
    std::vector<float> windowed(windowLength);
    std::vector<std::complex<float>> bins(windowLength / 2);
    std::vector<float> levels(textureColumns);
    for (size_t age = 0; age < windowsSummed; ++age) {
        const auto window = samples.last(windowLength + age * hop);
        for (size_t i = 0; i < windowLength; ++i) windowed[i] = mono(window[i]) * blackmanWindow()[i];
        fft.transform_real(windowed.data(), bins.data());
        // The library keeps the highest bin in the imaginary part of the lowest.
        bins[0].imag(0);
        const auto weight = static_cast<float>((1 - smoothing) * std::pow(smoothing, age) / windowLength);
        for (size_t i = 0; i < levels.size(); ++i) levels[i] += std::abs(bins[i]) * weight;
    }
    for (float& level : levels) level = (20 * std::log10(level + 1e-20F) + 100) / 70;
    return levels;
}

}  // namespace

Picture analyseSound(SoundSource& sound, double time, SoundRows rows, int columns) {
    const size_t hop = analysisRate / 60;
    const size_t count = windowLength + (windowsSummed - 1) * hop;
    const std::vector<StereoSample> samples = resample(sound, time - static_cast<double>(count) / analysisRate,
                                                       1.0 * sound.sampleRate() / analysisRate, count);

    std::vector<float> values;
    if (rows != SoundRows::Wave) values = spectrum(samples, hop);
    if (rows != SoundRows::Spectrum) {
        for (const StereoSample& sample : std::span(samples).last(textureColumns))
            values.push_back(0.5F + mono(sample) / 2);
    }
    if (columns == 0) columns = textureColumns;
    Picture picture({columns, static_cast<int>(values.size()) / textureColumns}, false);
    for (size_t i = 0; i < picture.pixelCount(); ++i) {
        const size_t first = i * textureColumns / columns;
        const size_t covered = (i + 1) * textureColumns / columns - first;
        const float mean =
            std::accumulate(&values[first], &values[first] + covered, 0.0F) / static_cast<float>(covered);
        picture.set(i, {mean, mean, mean, 1});
    }
    return picture;
}

}  // namespace kiln
