// Which files `kiln apply` reads and writes.
#pragma once

#include "artwork/artwork.h"

namespace kiln {

struct ApplyTask {
    std::filesystem::path input;
    std::filesystem::path output;
};

// An input that is a folder stands for the pictures and videos in it. `output` is a file, or a folder, which is made.
// There each result has its input's name and format, unless `format` is an extension. Fails if an output would replace
// an input, a file of the artwork, or another output.
std::vector<ApplyTask> planApply(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                                 const std::string& format, const Artwork& artwork, const Reporter& report);

}  // namespace kiln
