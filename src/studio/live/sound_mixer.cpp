#include "studio/live/sound_mixer.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln {
namespace {

float audible(float value) {
    return std::isnan(value) ? 0 : std::clamp(value, -1.0F, 1.0F);
}

StereoSample mixed(StereoSample from, StereoSample to, float share) {
    return {std::lerp(from.left, to.left, share), std::lerp(from.right, to.right, share)};
}

// As a tape would play it, so that the pitch follows the speed.
void playInto(std::vector<StereoSample>& samples, SoundSource& source, double start, double speed) {
    std::vector<StereoSample> tape(static_cast<size_t>(static_cast<double>(samples.size()) * speed) + 2);
    source.read(start, 0, tape);
    for (StereoSample& sample : tape) sample = {audible(sample.left), audible(sample.right)};
    for (size_t i = 0; i < samples.size(); ++i) {
        const double place = static_cast<double>(i) * speed;
        const auto before = static_cast<size_t>(place);
        samples[i] = mixed(tape[before], tape[before + 1], static_cast<float>(place - std::floor(place)));
    }
}

}  // namespace

std::vector<StereoSample> SoundMixer::next(SoundSource* source, int sampleRate, Transport& transport) {
    const size_t count = blockSamples(sampleRate);
    std::vector<StereoSample> block(2 * count);
    if (source && transport.isPlaying) playInto(block, *source, transport.time, transport.speed);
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
