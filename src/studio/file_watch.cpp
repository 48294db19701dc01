#include "studio/file_watch.h"

#include <utility>

namespace kiln {
namespace {

// Network folders send no events, and nor does a folder that was replaced.
constexpr std::chrono::seconds lookAnywayAfter{1};
constexpr std::chrono::milliseconds restTime{5};
constexpr int longestUnrest = 40;

}  // namespace

FileWatch::FileWatch(std::function<void()> onChange)
    : onChange_(std::move(onChange)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void FileWatch::watch(const std::vector<std::filesystem::path>& files) {
    const std::scoped_lock lock(mutex_);
    Stamps stamps;
    for (const std::filesystem::path& name : files) {
        std::error_code ignored;
        const std::filesystem::path file = std::filesystem::absolute(name, ignored);
        // Folders are watched, because an editor that saves by renaming replaces the file itself.
        for (const auto& place : {file, std::filesystem::weakly_canonical(file, ignored)}) {
            events_.watch(is_directory(place, ignored) ? place : place.parent_path());
        }
        // A change that has not been reported yet must not be forgotten.
        stamps[file] = stamps_.contains(file) ? stamps_[file] : os::statusOf(file);
    }
    stamps_ = std::move(stamps);
}

bool FileWatch::refreshStamps() {
    const std::scoped_lock lock(mutex_);
    bool hasChanged = false;
    for (auto& [file, stamp] : stamps_) {
        const std::optional<os::FileStatus> current = os::statusOf(file);
        hasChanged = std::exchange(stamp, current) != current || hasChanged;
    }
    return hasChanged;
}

void FileWatch::serve(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        events_.wait(lookAnywayAfter, stop);
        if (!refreshStamps()) continue;
        int rests = 0;
        do {
            std::this_thread::sleep_for(restTime);
        } while (refreshStamps() && ++rests < longestUnrest);
        onChange_();
    }
}

}  // namespace kiln
