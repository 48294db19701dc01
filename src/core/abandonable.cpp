#include "core/abandonable.h"

#include <pthread.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "core/interrupt.h"
#include "core/notes.h"

namespace kiln {
namespace {

using namespace std::chrono_literals;

// Compilers recurse deeply, and a thread's default is only 2 MiB under `ulimit -s unlimited`.
constexpr size_t compilerStackBytes = size_t{16} << 20;

std::atomic<int> runningThreads = 0;

struct Activities {
    std::mutex mutex;
    // Several passes compile at once, and one note does for all.
    std::multiset<std::string> announced;
} activities;

class Announcement {
public:
    explicit Announcement(std::string activity) : activity_(std::move(activity)) {
        const std::scoped_lock lock(activities.mutex);
        if (!activities.announced.contains(activity_)) reportNote(activity_ + "...");
        activities.announced.insert(activity_);
    }
    Announcement(const Announcement&) = delete;
    Announcement& operator=(const Announcement&) = delete;
    ~Announcement() {
        const std::scoped_lock lock(activities.mutex);
        activities.announced.erase(activities.announced.find(activity_));
    }

private:
    std::string activity_;
};

struct ThreadTask {
    std::function<void()> work;
    std::stop_token stop;
    std::promise<void> done;
};

void* runThreadTask(void* argument) {
    const std::unique_ptr<ThreadTask> task(static_cast<ThreadTask*>(argument));
    const StopScope scope(task->stop);
    std::exchange(task->work, nullptr)();
    --runningThreads;
    task->done.set_value();
    return nullptr;
}

pthread_t startThread(std::unique_ptr<ThreadTask> task) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, compilerStackBytes);
    pthread_t thread{};
    ++runningThreads;
    ThreadTask* const handedOver = task.release();
    const int error = pthread_create(&thread, &attributes, runThreadTask, handedOver);
    pthread_attr_destroy(&attributes);
    if (error == 0) return thread;
    --runningThreads;
    task.reset(handedOver);
    fail("cannot start a thread: {}", std::strerror(error));
}

}  // namespace

bool hasAbandonedWork() {
    return runningThreads > 0;
}

void runOnAbandonableThread(const std::string& activity, std::function<void()> work) {
    throwIfInterrupted();
    std::stop_source stop;
    auto task = std::make_unique<ThreadTask>(ThreadTask{std::move(work), stop.get_token()});
    const std::future<void> done = task->done.get_future();
    const pthread_t thread = startThread(std::move(task));

    const auto announceAt = std::chrono::steady_clock::now() + 1s;
    std::optional<Announcement> announcement;
    while (done.wait_for(20ms) == std::future_status::timeout) {
        if (interrupted()) {
            stop.request_stop();
            pthread_detach(thread);
            throw Interrupted();
        }
        if (!announcement && std::chrono::steady_clock::now() >= announceAt) announcement.emplace(activity);
    }
    pthread_join(thread, nullptr);
}

}  // namespace kiln
