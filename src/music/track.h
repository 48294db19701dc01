#pragma once

#include <cmath>
#include <map>
#include <mutex>

#include "music/rhythm.h"

namespace kiln {

// A stretch of sound that is known whole, from time 0. Each part of its analysis is made when it is first asked for.
class Track {
public:
    // What counts as a level of 1.
    struct Scale {
        // The loudest of this many seconds from the start.
        double seconds = HUGE_VAL;
        // But no amplitude below this, so that silence is not raised to full level.
        float least = 1e-4F;
    };

    Track(std::shared_ptr<const Spectrogram> spectrogram, MusicSettings settings, Scale scale);

    // Of a source for which isMusic() holds.
    double valueOf(const Source& source, double time) const;
    // From 0 to 1, for each frame of the spectrogram.
    const std::vector<float>& levels(FrequencyBand band) const;
    const Rhythm& rhythm() const;
    const Spectrogram& spectrogram() const { return *spectrogram_; }

private:
    float loudest(const std::vector<float>& amplitudes) const;
    std::vector<float> measure(FrequencyBand band) const;

    std::shared_ptr<const Spectrogram> spectrogram_;
    MusicSettings settings_;
    Scale scale_;
    mutable std::mutex mutex_;
    mutable std::map<FrequencyBand, std::vector<float>> levels_;
    mutable std::optional<Rhythm> rhythm_;
};

}  // namespace kiln
