#pragma once

#include "studio/control/midi_input.h"
#include "studio/control/osc_input.h"
#include "studio/live/live_session.h"

namespace kiln {

// Lets OSC and MIDI play a LiveSession.
class Controllers {
public:
    // Fails if what the options ask for cannot be opened. `report` hears what is ignored, the first few times.
    Controllers(const LiveOptions& options, LiveSession& session, const std::function<void()>& wake, Reporter report);

    // Does what has arrived. Returns whether there was anything.
    bool update(double now);

    // The next MIDI control that moves is given to this parameter. Fails if MIDI cannot be opened.
    void learn(const std::string& name);
    void stopLearning() { learning_.clear(); }
    // Empty if none is waiting.
    const std::string& learning() const { return learning_; }

private:
    void openMidiIfMapped();
    void obeyMidi(MidiControl control, double share, double age);
    void obeyOsc(const ControlMessage& message, double age);
    bool obeyTransport(std::string_view command, const Numbers& values, double age);
    void complain(const std::string& message);

    LiveSession& session_;
    Reporter report_;
    std::string learning_;
    std::set<std::string> complaints_;
    bool hasTriedMidi_ = false;
    ControlQueue queue_;
    std::optional<OscInput> osc_;
    std::optional<MidiInput> midi_;
};

}  // namespace kiln
