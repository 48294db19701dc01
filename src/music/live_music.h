#pragma once

#include <deque>

#include "music/track.h"

namespace kiln {

// A sound that is heard as it comes. Its sources ignore the time that they are asked for, and tell of the present.
// Levels are scaled to the last few seconds.
class LiveMusic : public Music, public SoundSource {
public:
    explicit LiveMusic(const MusicSettings& settings);

    // At the default sample rate. One thread at a time may call it.
    void hear(std::span<const StereoSample> samples);

    double valueOf(const Source& source, double time) const override;
    std::shared_ptr<const Track> trackAt(double) const override { return nullptr; }

    int sampleRate() const override { return defaultSampleRate; }
    // Time 0 is now, and the last second is kept.
    void read(double start, int64_t first, std::span<StereoSample> samples) override;

private:
    void followBeat(const Track& recent, double now, double elapsed);

    MusicSettings settings_;
    SpectrumAnalyser analyser_{defaultSampleRate};
    double secondsSinceSearch_ = 0;
    double beatsPerSecond_ = 2;
    // How far the count is from the beat that was last found. It is made up gradually, so that @beat never jumps.
    double beatError_ = 0;

    mutable std::mutex mutex_;
    std::shared_ptr<const Track> recent_;
    std::deque<StereoSample> samples_;
    double beat_ = 0;
};

}  // namespace kiln
