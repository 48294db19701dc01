#pragma once

#include <vector>

#include "media/sound_source.h"
#include "music/music.h"

namespace kiln {

// What happens in time, for expressions to follow.
struct Cues {
    // Of @tap, or of a source for which isMusic() holds. With no music, that is silence.
    double valueOf(const Source& source, double time) const;

    std::shared_ptr<const Music> music;
    // The times of clicks, rising.
    std::vector<double> taps;
    // Feeds inputs that take music and have no file. Its time 0 is the present.
    std::shared_ptr<SoundSource> microphone;
};

}  // namespace kiln
