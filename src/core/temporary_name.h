#pragma once

#include <filesystem>
#include <memory>

#include "core/descriptor.h"

namespace kiln {

// An unused name for a temporary file or folder. The name says which process owns it, and the process holds a lock on
// the parent folder meanwhile. So if the owner is killed, the next Kiln to work in that folder removes what it left.
class TemporaryName {
public:
    // ".kiln-….part"
    static TemporaryName ofPartialFile(const std::filesystem::path& folder);
    // "kiln-…", in the system's temporary folder.
    static TemporaryName ofScratchFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    TemporaryName(const std::filesystem::path& folder, std::string_view prefix, std::string_view suffix);

    std::shared_ptr<Descriptor> lock_;
    std::filesystem::path path_;
};

}  // namespace kiln
