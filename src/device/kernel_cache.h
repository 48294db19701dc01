#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace kiln {

// Compiled kernels on disk: the CPU engine's object files, and Vulkan drivers' pipeline caches. It only saves time: a
// damaged entry is made again, and a folder that cannot be written is done without. Several processes may share it.
struct KernelCache {
    // Nothing is kept if this is empty.
    std::filesystem::path folder;
    // Past this, the entries that have gone unused for longest are removed.
    uint64_t maxBytes = uint64_t{256} << 20;

    // In the user's cache folder.
    static KernelCache standard();

    std::string findOrMake(std::string_view description, const std::function<std::string()>& make) const;
};

}  // namespace kiln
