#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace kiln {

// A message of OSC or MIDI.
struct ControlMessage {
    // OSC's address, or "midi control CHANNEL NUMBER", or "midi note".
    std::string address;
    // A MIDI control's is from 0 to 1.
    std::vector<double> values;
    // On Window::now().
    double time = 0;
};

// Carries messages from other threads to the window's. However fast they come, it holds only so many, and the last
// value for an address is not lost.
class ControlQueue {
public:
    static constexpr size_t maxMessages = 1024;

    // `wake` is called when there is something to take, where there was nothing.
    explicit ControlQueue(std::function<void()> wake) : wake_(std::move(wake)) {}

    void push(ControlMessage message);
    std::vector<ControlMessage> take();

private:
    std::function<void()> wake_;
    std::mutex mutex_;
    std::vector<ControlMessage> messages_;
};

}  // namespace kiln
