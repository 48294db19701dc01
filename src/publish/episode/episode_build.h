#pragma once

#include "publish/episode/episode_page.h"
#include "publish/episode/videos.h"

namespace kiln {

// One episode on its way into one folder. Its steps are apart so that a build can do all that may fail quickly, for
// every episode, before it renders a video for any.
class EpisodeBuild {
public:
    EpisodeBuild(Publication publication, const std::filesystem::path& folder, SitePlace place, BuildContext& context);

    const Publication& publication() const { return publication_; }
    const Ledger& ledger() const { return ledger_; }

    // Compiles and checks everything, and writes nothing. The later steps do nothing if this finds no change.
    void load();
    void makeQuickParts();
    std::vector<PendingVideo> beginVideos();
    // The parts that tell of the videos.
    void finish();

private:
    std::string stampFor(const std::string& ingredients) const;
    // By name, with their contents.
    std::map<std::string, std::string> sourceCopies() const;
    std::set<std::string> outputNames() const;

    Publication publication_;
    Ledger ledger_;
    SitePlace place_;
    BuildContext& context_;
    std::optional<LoadedEpisode> episode_;
    std::optional<PageMaterial> material_;
    std::map<std::string, std::string> copies_;
    // The paths that were read, from the episode's folder and one to a line, and the state that they and the options
    // were in.
    std::string ingredients_;
    std::string stamp_;
};

}  // namespace kiln
