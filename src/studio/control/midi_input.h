#pragma once

#include <map>
#include <memory>
#include <optional>

#include "program/parameter.h"
#include "studio/control/control_queue.h"

class RtMidiIn;

namespace kiln {

inline constexpr std::string_view midiNoteAddress = "midi note";
// Nothing if the message is not of a MIDI control.
std::optional<MidiControl> midiControlOf(const ControlMessage& message);

// Listens to every MIDI source of ALSA and of JACK, if its server is running, and has a port named Kiln for others.
class MidiInput {
public:
    // Fails if there is neither. The queue must outlive this.
    explicit MidiInput(ControlQueue& queue);
    MidiInput(const MidiInput&) = delete;
    ~MidiInput();

    void connectNewSources();

private:
    std::unique_ptr<RtMidiIn> openClient(int api);

    ControlQueue& queue_;
    std::vector<std::unique_ptr<RtMidiIn>> ownPorts_;
    std::map<std::string, std::unique_ptr<RtMidiIn>> sources_;
};

}  // namespace kiln
