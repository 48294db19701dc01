#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/system/folder_events.h"
#include "core/system/system.h"

namespace kiln {

// Says when any of some files has been written, replaced, removed or made.
class FileWatch {
public:
    // `onChange` is called on another thread, once the files have come to rest.
    explicit FileWatch(std::function<void()> onChange);

    // Replaces the list. A folder changes when a name in it does.
    void watch(const std::vector<std::filesystem::path>& files);

private:
    using Stamps = std::map<std::filesystem::path, std::optional<os::FileStatus>>;

    bool refreshStamps();
    void serve(const std::stop_token& stop);

    std::function<void()> onChange_;
    os::FolderEvents events_;
    std::mutex mutex_;
    Stamps stamps_;
    std::jthread thread_;
};

}  // namespace kiln
