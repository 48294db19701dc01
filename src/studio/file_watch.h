#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/descriptor.h"

namespace kiln {

// Says when any of some files has been written, replaced, removed or made.
class FileWatch {
public:
    // `onChange` is called on another thread, once the files have come to rest.
    explicit FileWatch(std::function<void()> onChange);

    // Replaces the list. A folder changes when a name in it does.
    void watch(const std::vector<std::filesystem::path>& files);

private:
    // Inode, size and time of change; zero for a file that is not there.
    using Stamp = std::array<int64_t, 4>;

    static Stamp stampOf(const std::filesystem::path& file);
    bool refreshStamps();
    void serve(const std::stop_token& stop);

    std::function<void()> onChange_;
    Descriptor events_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Stamp> stamps_;
    std::jthread thread_;
};

}  // namespace kiln
