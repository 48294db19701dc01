#pragma once

#include "job/reel.h"

namespace kiln {

// Changes with anything that can change the artwork's frames, and with no comment or file name.
std::string pictureFingerprint(const Artwork& artwork);
// The same, for frames and sound.
std::string fullFingerprint(const Artwork& artwork);

// For what is made by `reel` from artworks with these fingerprints.
std::string reelFingerprint(const Reel& reel, const std::string& ofArtworks);

}  // namespace kiln
