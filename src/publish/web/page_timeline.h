// The music and the titles of a page's shader. types.js describes the JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "artwork/artwork.h"

namespace kiln {

// Levels, hits and beats, as far as the program follows them. The page does not listen for itself, so it shows what a
// render does.
nlohmann::json musicJson(const Program& program);
nlohmann::json titlesJson(const std::vector<Caption>& titles);

// The file of --audio or @music, as a data URL of AAC. Empty if there is none.
std::string embedSoundtrack(const Artwork& artwork);

}  // namespace kiln
