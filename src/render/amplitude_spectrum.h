#pragma once

#include <map>

#include "media/picture.h"
#include "media/sound_source.h"
#include "program/program.h"

namespace kiln {

// Bonzomatic's textures of a sound: 1,024 floats in red, from 0 to 22,050 Hz. Each is twice the amplitude in the last
// 2,048 samples, with no window. It smooths and sums them once a frame; here that is at 60 Hz, whatever the frame rate.
class AmplitudeSpectrum {
public:
    // `rows` is one of the three kinds of amplitudes.
    explicit AmplitudeSpectrum(SoundRows rows) : rows_(rows) {}

    // The same whatever was asked before, and quickest when time runs forward.
    Picture at(SoundSource& sound, double time);
    // For live sound, which ends at time 0. Each call is a frame.
    Picture next(SoundSource& latest);

private:
    void addToSum(const std::vector<float>& amplitudes);
    const std::vector<float>& amplitudesOfTick(SoundSource& sound, int64_t tick);
    std::vector<float> smoothedUpTo(SoundSource& sound, int64_t tick);
    std::vector<float> summedUpTo(SoundSource& sound, int64_t tick);

    SoundRows rows_;
    std::map<int64_t, std::vector<float>> recent_;
    // The sum holds the ticks from `firstTick_` up to, but without, `nextTick_`.
    int64_t firstTick_ = 0;
    int64_t nextTick_ = 0;
    std::vector<float> smoothed_;
    std::vector<float> sum_;
};

}  // namespace kiln
