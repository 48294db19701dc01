#include "core/worker.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>

#include "core/diagnostic.h"
#include "core/interrupt.h"
#include "core/process.h"
#include "core/system/system.h"

namespace kiln {
namespace {

constexpr std::string_view workerOption = "--worker";
constexpr rlim_t workerBytes = rlim_t{2} << 30;

// The number of parts, then the length and bytes of each.
std::string encodeMessage(const Message& message) {
    std::string bytes;
    const auto appendCount = [&](size_t count) { bytes.append(reinterpret_cast<const char*>(&count), sizeof count); };
    appendCount(message.size());
    for (const std::string& part : message) {
        appendCount(part.size());
        bytes += part;
    }
    return bytes;
}

bool sendMessage(const Descriptor& pipe, const Message& message) {
    const std::string bytes = encodeMessage(message);
    return pipe.write(std::as_bytes(std::span(bytes)));
}

// Nothing if the other end has gone.
std::optional<Message> receiveMessage(const Descriptor& pipe) {
    const auto fill = [&](auto span) { return pipe.read(std::as_writable_bytes(span)) == span.size_bytes(); };
    size_t count = 0;
    if (!fill(std::span(&count, 1))) return std::nullopt;
    Message message(count);
    for (std::string& part : message) {
        if (!fill(std::span(&count, 1))) return std::nullopt;
        part.resize(count);
        if (!fill(std::span(part))) return std::nullopt;
    }
    return message;
}

std::string takeLast(Message& message) {
    std::string last = std::move(message.back());
    message.pop_back();
    return last;
}

void setSoftLimit(decltype(RLIMIT_CPU) resource, rlim_t value) {
    rlimit limit = {};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

void exitWhenCallerGoes() {
    pollfd hangUp = {STDIN_FILENO, 0, 0};
    while (poll(&hangUp, 1, -1) <= 0) {
    }
    _exit(0);
}

[[noreturn]] void serveRequests(const WorkerService& service) {
    const Descriptor input(STDIN_FILENO);
    const Descriptor output(dup(STDOUT_FILENO));
    // What a library prints must not be taken for a message.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::thread(exitWhenCallerGoes).detach();
    setSoftLimit(RLIMIT_CORE, 0);
    service.prepare();
    setSoftLimit(RLIMIT_AS, os::addressSpaceBytes() + workerBytes);

    // A request ends with its limit in seconds.
    while (std::optional<Message> request = receiveMessage(input)) {
        setSoftLimit(RLIMIT_CPU, std::clock() / CLOCKS_PER_SEC + 1 + std::stoi(takeLast(*request)));
        if (!sendMessage(output, service.answer(*request))) break;
    }
    _exit(0);
}

class WorkerPool {
public:
    std::unique_ptr<Process> take() {
        const std::scoped_lock lock(mutex_);
        // One may have been killed while it was idle.
        std::erase_if(idle_, [](const std::unique_ptr<Process>& worker) { return worker->hasEnded(); });
        if (idle_.empty()) return start();
        std::unique_ptr<Process> worker = std::move(idle_.back());
        idle_.pop_back();
        return worker;
    }

    void put(std::unique_ptr<Process> worker) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(worker));
    }

    bool isEnabled = false;

private:
    std::unique_ptr<Process> start() const {
        // Such a program would run its own main() again, and start workers without end.
        if (!isEnabled) throw std::logic_error("main() has not called serveIfWorker");
        return std::make_unique<Process>(std::vector<std::string>{os::runningExecutable(), std::string(workerOption)},
                                         "cannot start the compiler, as this program's own file was not found");
    }

    std::mutex mutex_;
    std::vector<std::unique_ptr<Process>> idle_;
} workerPool;

}  // namespace

void serveIfWorker(int argumentCount, const char* const* arguments, const WorkerService& service) {
    if (argumentCount == 2 && arguments[1] == workerOption) serveRequests(service);
    workerPool.isEnabled = true;
}

void prestartWorker() {
    workerPool.put(workerPool.take());
}

Message askWorker(Message request, int cpuSeconds, const std::string& whenStopped) {
    std::unique_ptr<Process> worker = workerPool.take();
    request.push_back(std::to_string(cpuSeconds));
    std::optional<Message> reply =
        sendMessage(worker->input(), request) ? receiveMessage(worker->output()) : std::nullopt;
    if (reply) {
        workerPool.put(std::move(worker));
        return std::move(*reply);
    }
    throwIfInterrupted();
    throw Error(whenStopped);
}

}  // namespace kiln
