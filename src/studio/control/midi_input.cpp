#include "studio/control/midi_input.h"

#include <RtMidi.h>
#include <jack/jack.h>

#include <filesystem>

#include "core/notes.h"
#include "core/text.h"
#include "studio/window.h"

namespace kiln {
namespace {

constexpr std::string_view midiControlPrefix = "midi control ";

void onMidi(double, std::vector<unsigned char>* message, void* queue) {
    constexpr int noteOn = 0x9;
    constexpr int controlChange = 0xB;
    if (message->size() != 3) return;
    const auto [status, number, value] = std::tie((*message)[0], (*message)[1], (*message)[2]);
    const auto push = [&](std::string address) {
        static_cast<ControlQueue*>(queue)->push({std::move(address), {value / 127.0}, Window::now()});
    };
    if (status >> 4 == controlChange) push(fmt::format("{}{} {}", midiControlPrefix, (status & 0xF) + 1, number));
    if (status >> 4 == noteOn && value > 0) push(std::string(midiNoteAddress));
}

// Asked first, since the libraries print to the terminal when they find nothing.
bool isAvailable(RtMidi::Api api) {
    if (api == RtMidi::LINUX_ALSA) return std::filesystem::exists("/dev/snd/seq");
    jack_set_error_function([](const char*) {});
    jack_client_t* client = jack_client_open("Kiln probe", JackNoStartServer, nullptr);
    if (client) jack_client_close(client);
    return client != nullptr;
}

}  // namespace

std::optional<MidiControl> midiControlOf(const ControlMessage& message) {
    if (!message.address.starts_with(midiControlPrefix)) return std::nullopt;
    std::string_view rest = std::string_view(message.address).substr(midiControlPrefix.size());
    const auto channel = static_cast<int>(parseNumber(takeWord(rest)).value());
    return MidiControl{static_cast<int>(parseNumber(rest).value()), channel};
}

MidiInput::MidiInput(ControlQueue& queue) : queue_(queue) {
    std::string cause = "there is no ALSA sequencer, and no JACK server is running";
    for (const RtMidi::Api api : {RtMidi::LINUX_ALSA, RtMidi::UNIX_JACK}) {
        try {
            if (isAvailable(api)) ownPorts_.emplace_back(openClient(api))->openVirtualPort("in");
        } catch (const RtMidiError& error) {
            cause = error.getMessage();
        }
    }
    if (ownPorts_.empty()) fail("cannot listen for MIDI: {}", cause);
    connectNewSources();
}

MidiInput::~MidiInput() = default;

std::unique_ptr<RtMidiIn> MidiInput::openClient(int api) {
    auto client = std::make_unique<RtMidiIn>(static_cast<RtMidi::Api>(api), "Kiln");
    client->setCallback(onMidi, &queue_);
    return client;
}

void MidiInput::connectNewSources() {
    std::map<std::string, std::unique_ptr<RtMidiIn>> present;
    for (const std::unique_ptr<RtMidiIn>& own : ownPorts_) {
        for (unsigned port = 0; port < own->getPortCount(); ++port) {
            const std::string name = own->getPortName(port);
            try {
                std::unique_ptr<RtMidiIn>& client = present[name] = std::move(sources_[name]);
                if (client) continue;
                client = openClient(own->getCurrentApi());
                client->openPort(port, "from a controller");
            } catch (const RtMidiError& error) {
                reportOnce(warning("cannot listen to the MIDI source '{}': {}", name, error.getMessage()));
            }
        }
    }
    sources_ = std::move(present);
}

}  // namespace kiln
