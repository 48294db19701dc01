#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kiln {

// What stands under one heading of a Markdown file. The heading is empty for what comes before the first.
struct ProseSection {
    std::string heading;
    std::string html;
};

struct Prose {
    std::vector<ProseSection> sections;
    // Those that it shows, which are embedded.
    std::vector<std::filesystem::path> pictures;
};

// HTML in the file stays text, and a picture from elsewhere becomes a link.
Prose readProse(const std::filesystem::path& path);

}  // namespace kiln
