#pragma once

#include <set>

#include "job/slurm.h"

namespace kiln {

enum class Part { Video, Short, Thumbnail, Variations, Description, Source, Page };

// As --only takes them, in the order above.
const std::vector<std::string>& partNames();

struct BuildOptions {
    ArtworkOptions artwork;
    // The size, rate, quality and encoding of the videos. A duration takes the place of @length.
    ExportOptions exporting;
    // Empty for all.
    std::set<Part> parts;
    int64_t chunkSize = 0;
    std::optional<SlurmOptions> slurm;
    DeviceChoice device;
    // Of a folder's index and feed.
    // Left out, it is the episode's.
    std::optional<bool> fades;
    std::string siteTitle;
    std::string siteUrl;

    bool wants(Part part) const { return parts.empty() || parts.contains(part); }
};

struct BuildListener {
    Reporter report;
    // Told of each piece of long work as it begins. What it returns is told the progress, and then let go.
    std::function<ProgressListener(const std::string& name)> begin;
};

// Publishes a shader, or every episode in and below a folder, redoing only what has changed.
void buildPublication(const std::filesystem::path& source, const std::filesystem::path& output,
                      const BuildOptions& options, const BuildListener& listener);

}  // namespace kiln
