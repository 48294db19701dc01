#pragma once

#include "artwork/artwork.h"
#include "publish/publication.h"

namespace kiln {

// Fails, at its directive, if the program has no such parameter or it takes no such value.
void checkVariation(const Variation& variation, const Program& program);

// Settings and moments whose pictures are far from each other and from the default's, as lines for readVariation.
// Each will play for `seconds`, within a piece of `length`.
std::string chooseVariations(const Artwork& artwork, Device& device, double length, double seconds);

// Its title and its settings.
std::string chapterNameOf(const Variation& variation);

}  // namespace kiln
