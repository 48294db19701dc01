#pragma once

#include <chrono>

#include "publish/episode/build.h"
#include "publish/episode/ledger.h"
#include "publish/publication.h"

namespace kiln {

// What the episodes of one build share.
class BuildContext {
public:
    BuildContext(const BuildOptions& wanted, BuildListener listener)
        : options(wanted), listener_(std::move(listener)) {}

    // Opened when it is first needed, which a build with nothing to do never is.
    Device& device();
    // Says each thing once, though files are loaded for many shots.
    Reporter reporter();
    Supervisor supervisorFor(const std::string& name) { return {reporter(), listener_.begin(name)}; }

    const BuildOptions& options;

private:
    BuildListener listener_;
    std::unique_ptr<Device> device_;
    std::set<std::string> said_;
};

// An episode with all of its shaders compiled.
struct LoadedEpisode {
    LoadedEpisode(const std::filesystem::path& source, BuildContext& context);

    // Of the main video, without its intro.
    double length() const;
    // Every file that was read.
    std::vector<std::filesystem::path> files() const;
    // The first of these that has been written since the loading began.
    std::optional<std::filesystem::path> firstEdited(const std::vector<std::filesystem::path>& among) const;

    std::chrono::system_clock::time_point loadedAt = std::chrono::system_clock::now();
    Publication publication;
    std::optional<double> duration;
    Artwork artwork;
    // One for each of the publication's.
    std::vector<Artwork> stages;
    // If it is the author's own.
    std::optional<Artwork> intro;
};

}  // namespace kiln
