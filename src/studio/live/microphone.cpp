#include "studio/live/microphone.h"

#include <SDL.h>

#include <algorithm>
#include <cmath>

#include "media/write/wav_writer.h"

namespace kiln {
namespace {

constexpr size_t maxTakeSamples = size_t{3600} * defaultSampleRate;

}  // namespace

Microphone::Microphone(const MusicSettings& settings) : music_(std::make_shared<LiveMusic>(settings)) {
    const auto onSamples = [](void* self, Uint8* bytes, int count) {
        static_cast<Microphone*>(self)->hear(
            {reinterpret_cast<const StereoSample*>(bytes), count / sizeof(StereoSample)});
    };
    const SDL_AudioSpec format = {.freq = defaultSampleRate,
                                  .format = AUDIO_F32SYS,
                                  .channels = 2,
                                  .samples = defaultSampleRate / spectraPerSecond,
                                  .callback = onSamples,
                                  .userdata = this};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) device_ = SDL_OpenAudioDevice(nullptr, 1, &format, nullptr, 0);
    if (device_ == 0) fail("cannot open the microphone: {}", SDL_GetError());
    SDL_PauseAudioDevice(device_, 0);
}

Microphone::~Microphone() {
    SDL_CloseAudioDevice(device_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void Microphone::hear(std::span<const StereoSample> samples) {
    music_->hear(samples);
    const std::scoped_lock lock(mutex_);
    if (takeStart_ && take_.size() < maxTakeSamples) take_.insert(take_.end(), samples.begin(), samples.end());
}

void Microphone::startTake(double time) {
    const std::scoped_lock lock(mutex_);
    takeStart_ = std::clamp(time, 0.0, static_cast<double>(maxTakeSamples) / defaultSampleRate);
    take_.clear();
}

bool Microphone::isTaking() const {
    const std::scoped_lock lock(mutex_);
    return takeStart_.has_value();
}

void Microphone::saveTake(const std::filesystem::path& path) {
    std::unique_lock lock(mutex_);
    const int64_t silence = std::llround(std::exchange(takeStart_, std::nullopt).value() * defaultSampleRate);
    const std::deque<StereoSample> take = std::exchange(take_, {});
    lock.unlock();

    const int64_t count = silence + std::ssize(take);
    const auto fitted = [](float value) { return std::isfinite(value) ? std::clamp(value, -1.0F, 1.0F) : 0; };
    WavWriter wav(path, defaultSampleRate, count);
    for (int64_t first = 0; first < count; first += defaultSampleRate) {
        std::vector<StereoSample> block(std::min<int64_t>(defaultSampleRate, count - first));
        for (int64_t at = std::max(first, silence); at < first + std::ssize(block); ++at)
            block[at - first] = {fitted(take[at - silence].left), fitted(take[at - silence].right)};
        wav.write(block);
    }
    wav.finish();
}

}  // namespace kiln
