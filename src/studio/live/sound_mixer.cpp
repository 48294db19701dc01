#include "studio/live/sound_mixer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "media/resample.h"

namespace kiln {
std::vector<StereoSample> SoundMixer::next(SoundSource* source, int sampleRate, Transport& transport) {
    const size_t count = blockSamples(sampleRate);
    std::vector<StereoSample> block(2 * count);
    // As on a tape, the pitch follows the speed.
    if (source && transport.isPlaying) block = resample(*source, transport.time, transport.speed, block.size());
    transport.run(static_cast<double>(count) / sampleRate);

    tail_.resize(count);
    for (size_t i = 0; i < count; ++i) {
        const float angle = std::numbers::pi_v<float> * (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
        block[i] = mixed(tail_[i], block[i], 0.5F - 0.5F * std::cos(angle));
        tail_[i] = block[count + i];
    }
    block.resize(count);
    return block;
}

}  // namespace kiln
