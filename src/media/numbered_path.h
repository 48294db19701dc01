#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace kiln {

// Whether the file name has a "%d" or "%05d" for the frame's number.
bool hasNumberField(const std::filesystem::path& path);
std::filesystem::path numberedPath(const std::filesystem::path& pattern, int64_t frame);
// The number with which the pattern gives this file name, if there is one.
std::optional<int64_t> numberInName(const std::filesystem::path& pattern, const std::string& name);

}  // namespace kiln
