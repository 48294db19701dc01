#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace kiln {

// What the frames so far have left behind: all that a simulation needs to go on, on any device.
struct SimulationState {
    // The steps that each stage has taken.
    std::vector<int64_t> steps;
    // By the name of the resource.
    std::map<std::string, std::vector<std::byte>> contents;

    size_t byteCount() const {
        size_t count = 0;
        for (const auto& [name, bytes] : contents) count += bytes.size();
        return count;
    }
};

}  // namespace kiln
