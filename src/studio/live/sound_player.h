#pragma once

#include <thread>

#include "program/parameter.h"
#include "studio/failure.h"
#include "studio/live/sound_mixer.h"
#include "studio/mailbox.h"

namespace kiln {

class Device;

// A sound, and the device that computes it.
struct Voice {
    std::shared_ptr<Device> device;
    std::unique_ptr<SoundSource> source;
};

// Plays a Voice, computed on a thread of its own a few hundredths of a second ahead of the loudspeaker.
class SoundPlayer {
public:
    struct Cue {
        std::shared_ptr<Voice> voice;
        std::vector<Parameter> parameters;
        std::vector<double> taps;
        // Its time counts only after a seek. Otherwise the sound runs on unbroken.
        Transport transport;
        bool isMuted = false;
    };

    struct State {
        // The clock that is being heard, and when, on Window::now(). Nothing unless it is playing.
        std::optional<Transport> heard;
        double heardAt = 0;
        // The latest samples, muted or not.
        std::vector<StereoSample> recent;
        bool hasNoDevice = false;
    };

    SoundPlayer();

    void cue(Cue cue) { cues_.put(std::move(cue)); }
    State state() const;
    std::optional<Failure> takeFailure() { return failures_.take(); }

private:
    class Output;

    void serve(const std::stop_token& stop);
    void publish(const Transport& transport, double lag, std::span<const StereoSample> block);

    Mailbox<Cue> cues_;
    Mailbox<Failure> failures_;
    mutable std::mutex mutex_;
    State state_;
    std::jthread thread_;
};

}  // namespace kiln
