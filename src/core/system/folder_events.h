#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>

#include "core/descriptor.h"

namespace kiln::os {

// Wakes a thread when a file in one of some folders is written, moved or removed.
class FolderEvents {
public:
    FolderEvents();

    // Any thread may call this, also during a wait. A folder that is missing is passed over.
    void watch(const std::filesystem::path& folder) const;
    // Returns after an event, a stop or the timeout, whichever comes first.
    void wait(std::chrono::milliseconds timeout, const std::stop_token& stop) const;

private:
    Descriptor events_;
    Descriptor stopped_;
};

}  // namespace kiln::os
