#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace kiln::cpu {

// Object files on disk. It only saves time: a damaged entry is made again, and a folder that cannot be written is
// done without. Several processes may share it.
struct ObjectCache {
    // Nothing is kept if this is empty.
    std::filesystem::path folder;
    // Past this, the entries that have gone unused for longest are removed.
    uint64_t maxBytes = uint64_t{256} << 20;

    // In the user's cache folder.
    static ObjectCache standard();

    std::string findOrMake(std::string_view description, const std::function<std::string()>& make) const;
};

}  // namespace kiln::cpu
