#pragma once

#include "publish/episode/build_context.h"
#include "publish/web/live_shader.h"
#include "publish/web/prose.h"

namespace kiln {

// All of a page that can be wrong, made before anything slow is.
struct PageMaterial {
    PageMaterial(const LoadedEpisode& episode, const Reporter& report);

    Prose prose;
    // The finished shader's, then each stage's. Nothing for one that WebGL 2 cannot run.
    std::vector<std::optional<LiveShader>> shaders;
};

// Where an episode stands in a site.
struct SitePlace {
    bool hasIndex = false;
    // Of its own folder, ending in a slash. Empty if it is not known.
    std::string url;
    // Each is empty at that end of the site.
    Link previous;
    Link next;
};

// Empty unless it is an episode in Metal.
std::string standaloneNameOf(const Artwork& artwork);

// It offers whatever videos the ledger has.
std::string writeEpisodePage(const LoadedEpisode& episode, const PageMaterial& material, const Ledger& ledger,
                             const SitePlace& place);

}  // namespace kiln
