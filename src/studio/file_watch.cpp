#include "studio/file_watch.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace kiln {
namespace {

// Network folders send no events, and nor does a folder that was replaced.
constexpr int lookAnywayMilliseconds = 1000;
constexpr int restMilliseconds = 5;
constexpr int longestUnrest = 40;

}  // namespace

FileWatch::FileWatch(std::function<void()> onChange)
    : onChange_(std::move(onChange)),
      events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

FileWatch::Stamp FileWatch::stampOf(const std::filesystem::path& file) {
    struct stat status = {};
    if (stat(file.c_str(), &status) != 0) return {};
    return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void FileWatch::watch(const std::vector<std::filesystem::path>& files) {
    const std::scoped_lock lock(mutex_);
    std::map<std::filesystem::path, Stamp> stamps;
    for (const std::filesystem::path& name : files) {
        std::error_code ignored;
        const std::filesystem::path file = std::filesystem::absolute(name, ignored);
        // Folders are watched, because an editor that saves by renaming replaces the file itself.
        for (const auto& place : {file, std::filesystem::weakly_canonical(file, ignored)}) {
            const std::filesystem::path folder = is_directory(place, ignored) ? place : place.parent_path();
            inotify_add_watch(events_.number(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_ATTRIB);
        }
        // A change that has not been reported yet must not be forgotten.
        stamps[file] = stamps_.contains(file) ? stamps_[file] : stampOf(file);
    }
    stamps_ = std::move(stamps);
}

bool FileWatch::refreshStamps() {
    const std::scoped_lock lock(mutex_);
    bool hasChanged = false;
    for (auto& [file, stamp] : stamps_) {
        const Stamp current = stampOf(file);
        hasChanged = std::exchange(stamp, current) != current || hasChanged;
    }
    return hasChanged;
}

void FileWatch::serve(const std::stop_token& stop) {
    const Descriptor stopped(eventfd(0, EFD_CLOEXEC));
    const std::stop_callback onStop(stop, [&] { eventfd_write(stopped.number(), 1); });
    std::array<pollfd, 2> sources = {{{events_.number(), POLLIN}, {stopped.number(), POLLIN}}};
    while (!stop.stop_requested()) {
        poll(sources.data(), sources.size(), lookAnywayMilliseconds);
        for (std::array<char, 4096> unread; read(events_.number(), unread.data(), unread.size()) > 0;) {
        }
        if (!refreshStamps()) continue;
        int rests = 0;
        do {
            poll(nullptr, 0, restMilliseconds);
        } while (refreshStamps() && ++rests < longestUnrest);
        onChange_();
    }
}

}  // namespace kiln
