#include "core/interrupt.h"

#include <unistd.h>

#include <csignal>
#include <string_view>
#include <utility>

namespace kiln {
namespace {

std::atomic<bool> stopRequested = false;
thread_local std::stop_token threadStop;

constexpr unsigned secondsToStop = 10;

// A GPU with no watchdog can hang in a kernel, and then no call to its driver returns.
void exitAtOnce(int) {
    constexpr std::string_view message = "kiln: interrupted; the work did not stop in time, and was cut off\n";
    static_cast<void>(write(STDERR_FILENO, message.data(), message.size()));
    _exit(128 + SIGINT);
}

}  // namespace

void catchSignals() {
    std::signal(SIGALRM, exitAtOnce);
    struct sigaction action = {};
    action.sa_handler = [](int) {
        if (!stopRequested.exchange(true)) alarm(secondsToStop);
    };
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
    return stopRequested.load(std::memory_order_relaxed) || threadStop.stop_requested();
}

void clearInterrupt() {
    alarm(0);
    stopRequested = false;
}

void throwIfInterrupted() {
    if (interrupted()) throw Interrupted();
}

StopScope::StopScope(std::stop_token token) : outer_(std::exchange(threadStop, std::move(token))) {}

StopScope::~StopScope() {
    threadStop = std::move(outer_);
}

std::stop_token StopScope::current() {
    return threadStop;
}

}  // namespace kiln
