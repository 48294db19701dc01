#pragma once

#include <atomic>
#include <exception>
#include <stop_token>

namespace kiln {

// Unwinds work that the user has stopped, so that partial outputs are removed.
class Interrupted : public std::exception {
public:
    const char* what() const noexcept override { return "interrupted"; }
};

// Makes SIGINT, SIGTERM and SIGHUP set the flag below. The process ends 10 s later whatever it is doing, and at once on
// a second SIGINT. Also turns the signals for a closed pipe and an oversized file into ordinary write errors.
void catchSignals();

// Generated code polls this by its address.
const std::atomic<bool>& interruptFlag();
// Whether the flag is set, or the StopScope of this thread has been stopped.
bool interrupted();
void throwIfInterrupted();
// For work that must be done in answer to an interrupt.
void clearInterrupt();

// While it lives, a stop on `token` interrupts this thread as a signal would.
class StopScope {
public:
    explicit StopScope(std::stop_token token);
    StopScope(const StopScope&) = delete;
    StopScope& operator=(const StopScope&) = delete;
    ~StopScope();

    // For passing on to another thread.
    static std::stop_token current();

private:
    std::stop_token outer_;
};

}  // namespace kiln
