#pragma once

#include "publish/episode/episode_page.h"
#include "publish/web/pages.h"

namespace kiln {

// What follows the finished shader on an episode's page, in order, with the author's prose in its places.
FieldList composeSections(const LoadedEpisode& episode, const PageMaterial& material, const Ledger& ledger);

// A figure that runs one of the material's shaders over its still.
Fields playerFields(const PageMaterial& material, const Ledger& ledger, const std::string& figure, size_t shader,
                    const std::string& still, const std::string& alt);

}  // namespace kiln
