#include "studio/live/sound_player.h"

#include <SDL.h>

#include "render/program_sound.h"
#include "studio/window.h"

namespace kiln {
namespace {

// With the block being played and the cross-fade, a change is heard in full within 70 ms.
constexpr double secondsAhead = 0.04;
constexpr size_t recentSamples = 2048;

}  // namespace

// The loudspeaker. Where there is none, it takes the samples at the same pace.
class SoundPlayer::Output {
public:
    explicit Output(int sampleRate) : sampleRate_(sampleRate), isReady_(SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        const SDL_AudioSpec format = {.freq = sampleRate,
                                      .format = AUDIO_F32SYS,
                                      .channels = 2,
                                      .samples = static_cast<Uint16>(SoundMixer::blockSamples(sampleRate))};
        if (isReady_) device_ = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
        if (exists()) SDL_PauseAudioDevice(device_, 0);
    }
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output() {
        if (exists()) SDL_CloseAudioDevice(device_);
        if (isReady_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }

    bool exists() const { return device_ != 0; }
    int sampleRate() const { return sampleRate_; }

    double secondsQueued() const {
        if (!exists()) return std::max(silentUntil_ - Window::now(), 0.0);
        return static_cast<double>(SDL_GetQueuedAudioSize(device_)) / sizeof(StereoSample) / sampleRate_;
    }

    void queue(std::span<const StereoSample> samples) {
        if (exists()) SDL_QueueAudio(device_, samples.data(), samples.size_bytes());
        silentUntil_ = std::max(silentUntil_, Window::now()) + static_cast<double>(samples.size()) / sampleRate_;
    }

    void waitUntilQueued(double seconds, const std::stop_token& stop) const {
        while (secondsQueued() > seconds && !stop.stop_requested()) SDL_Delay(3);
    }

private:
    int sampleRate_;
    bool isReady_;
    SDL_AudioDeviceID device_ = 0;
    double silentUntil_ = 0;
};

SoundPlayer::SoundPlayer() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

SoundPlayer::State SoundPlayer::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

void SoundPlayer::publish(const Transport& transport, double lag, std::span<const StereoSample> block) {
    const std::scoped_lock lock(mutex_);
    state_.heard = transport;
    state_.heardAt = Window::now() + lag;
    std::vector<StereoSample>& recent = state_.recent;
    recent.insert(recent.end(), block.begin(), block.end());
    if (recent.size() > recentSamples) recent.erase(recent.begin(), recent.end() - recentSamples);
}

void SoundPlayer::serve(const std::stop_token& stop) {
    Cue cue;
    SoundMixer mixer;
    std::optional<Output> output;
    float gain = 1;
    while (!stop.stop_requested()) {
        if (std::optional<Cue> next = output ? cues_.take() : cues_.await(stop)) {
            if (output && next->transport.seekCount == cue.transport.seekCount)
                next->transport.time = cue.transport.time;
            cue = std::move(*next);
        }
        SoundSource* source = cue.voice && cue.transport.isPlaying ? cue.voice->source.get() : nullptr;
        if (!source && !output) continue;
        if (source && (!output || output->sampleRate() != source->sampleRate())) {
            output.emplace(source->sampleRate());
            const std::scoped_lock lock(mutex_);
            state_.hasNoDevice = !output->exists();
        }
        if (auto* computed = dynamic_cast<ProgramSound*>(source)) {
            computed->setParameters(cue.parameters);
            computed->setTaps(cue.taps);
        }

        std::vector<StereoSample> block;
        if (Failure failure = attempt([&] { block = mixer.next(source, output->sampleRate(), cue.transport); })) {
            cue.voice->source.reset();
            failures_.put(std::move(failure));
            Window::wake();
            continue;
        }
        publish(cue.transport, output->secondsQueued() + 0.02, block);
        const float step = (cue.isMuted ? -1.0F : 1.0F) / static_cast<float>(block.size());
        for (StereoSample& sample : block) {
            gain = std::clamp(gain + step, 0.0F, 1.0F);
            sample = {sample.left * gain, sample.right * gain};
        }
        output->queue(block);
        output->waitUntilQueued(secondsAhead, stop);
        if (source) continue;

        // An open device wakes a thread for every block, even of silence.
        output->waitUntilQueued(0, stop);
        output.reset();
        const std::scoped_lock lock(mutex_);
        state_.heard.reset();
        state_.recent.clear();
        Window::wake();
    }
}

}  // namespace kiln
