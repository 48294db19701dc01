#pragma once

#include <vector>

#include "media/sound_source.h"
#include "studio/live/transport.h"

namespace kiln {

// Cuts a sound into blocks that join without clicks, whatever changes between them: each block begins as a cross-fade
// from how the one before would have gone on.
class SoundMixer {
public:
    // The next 10 ms from `transport.time`, which is moved past them. Without a source, or paused, that is silence.
    std::vector<StereoSample> next(SoundSource* source, int sampleRate, Transport& transport);

    static int blockSamples(int sampleRate) { return sampleRate / 100; }

private:
    std::vector<StereoSample> tail_;
};

}  // namespace kiln
