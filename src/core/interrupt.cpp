#include "core/interrupt.h"

#include <csignal>

namespace kiln {
namespace {

std::atomic<bool> stopRequested = false;

}  // namespace

void catchSignals() {
    struct sigaction action = {};
    action.sa_handler = [](int) { stopRequested = true; };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // Only a second Ctrl-C means haste: `timeout` and a closing terminal send their signal twice.
        action.sa_flags = signal == SIGINT ? SA_RESETHAND : 0;
        struct sigaction inherited = {};
        sigaction(signal, nullptr, &inherited);
        // nohup ignores SIGHUP, and must go on working.
        if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

const std::atomic<bool>& interruptFlag() {
    return stopRequested;
}

bool interrupted() {
    return stopRequested.load(std::memory_order_relaxed);
}

void clearInterrupt() {
    stopRequested = false;
}

void throwIfInterrupted() {
    if (interrupted()) throw Interrupted();
}

}  // namespace kiln
