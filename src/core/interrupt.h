#pragma once

#include <atomic>
#include <exception>

namespace kiln {

// Unwinds work that the user has stopped, so that partial outputs are removed.
class Interrupted : public std::exception {
public:
    const char* what() const noexcept override { return "interrupted"; }
};

// Makes SIGINT, SIGTERM and SIGHUP set the flag below; a second SIGINT ends the process at once. Also turns the
// signals for a closed pipe and an oversized file into ordinary write errors.
void catchSignals();

// Generated code polls this by its address.
const std::atomic<bool>& interruptFlag();
bool interrupted();
void throwIfInterrupted();
// For work that must be done in answer to an interrupt.
void clearInterrupt();

}  // namespace kiln
