#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/diagnostic.h"

namespace kiln {

inline constexpr size_t maxSourceBytes = size_t{16} << 20;

// A text that a user wrote, in UTF-8 with no byte-order mark and with LF line ends.
struct SourceFile {
    std::filesystem::path path;
    // What messages call it: the path as it was given, or a tab within the file.
    std::string name;
    std::string text;

    Location locate(int line, int column = 0) const;
    Location locateOffset(size_t offset) const;
};

SourceFile readSource(const std::filesystem::path& path, size_t maxBytes = maxSourceBytes);

// A file's bytes as they are.
std::string readFile(const std::filesystem::path& path, size_t maxBytes);

std::string withUnixLineEnds(std::string_view text);

// With its dot, in lower case.
std::string extensionOf(const std::filesystem::path& path);

}  // namespace kiln
