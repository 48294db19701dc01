#pragma once

#include <deque>

#include "publish/episode/episode_build.h"

namespace kiln {

// Scenes, and shaders with an @episode line, in and below a folder, oldest first. Stages and built copies are passed
// over.
std::vector<Publication> findEpisodes(const std::filesystem::path& folder);

// index.html and feed.xml, for episodes in folders of their own. `url` is empty or ends in a slash.
void writeSiteIndex(const std::deque<EpisodeBuild>& builds, const std::string& title, const std::string& url,
                    Ledger& ledger);

}  // namespace kiln
