// Open Sound Control, over UDP.
#pragma once

#include <span>
#include <thread>

#include "core/descriptor.h"
#include "studio/control/control_queue.h"

namespace kiln {

struct OscAddress {
    std::string host = "127.0.0.1";
    // 0 for any that is free.
    int port = 0;
};

// The messages of a packet, with those of their arguments that are numbers or truth values. Bundles are unpacked, and
// their time tags ignored. What is malformed becomes a message with no address.
std::vector<ControlMessage> parseOscPacket(std::span<char> packet, int depth = 0);

class OscInput {
public:
    // Fails if it cannot listen there. The queue must outlive this.
    OscInput(const OscAddress& address, ControlQueue& queue);

    int port() const;

private:
    void serve(const std::stop_token& stop) const;

    Descriptor socket_;
    ControlQueue& queue_;
    std::jthread thread_;
};

}  // namespace kiln
