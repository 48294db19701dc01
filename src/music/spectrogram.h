// The power of a sound in about fifty bands, a hundred times a second.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "expression/source.h"
#include "media/sound_source.h"

namespace kiln {

// Frame i is of the time i / spectraPerSecond.
inline constexpr int spectraPerSecond = 100;

struct Spectrogram {
    size_t bandCount() const { return edges.size() - 1; }
    size_t frameCount() const { return peaks.size(); }
    std::span<const float> frame(size_t index) const {
        return std::span(powers).subspan(index * bandCount(), bandCount());
    }
    // The root mean square within the band, for each frame.
    std::vector<float> amplitudes(FrequencyBand band) const;
    void dropFirst(size_t frames);

    // In hertz. Band i is from edge i to edge i + 1.
    std::vector<double> edges;
    // Mean squares, frame by frame.
    std::vector<float> powers;
    // The largest sample in each frame's hundredth of a second.
    std::vector<float> peaks;
};

// Adds frames to a spectrogram as samples arrive. The first sample is that of time 0.
class SpectrumAnalyser {
public:
    explicit SpectrumAnalyser(int sampleRate);
    SpectrumAnalyser(const SpectrumAnalyser&) = delete;
    ~SpectrumAnalyser();

    void add(std::span<const StereoSample> samples);

    Spectrogram spectrogram;

private:
    struct Transform;

    void addFrame(std::span<const float> window);

    int sampleRate_;
    std::unique_ptr<Transform> transform_;
    // The first bin of each band, and then the end of the last.
    std::vector<size_t> firstBins_;
    // From the start of the next frame's window.
    std::vector<float> pending_;
};

Spectrogram spectrogramOf(SoundSource& sound, double seconds);

}  // namespace kiln
