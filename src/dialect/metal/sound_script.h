#pragma once

#include "dialect/load.h"

namespace kiln {

// An episode's `sound` for a browser, whose numbers are doubles, so that it plays the same tune as the video.
struct SoundScript {
    // See metal::printJavaScript. Its `call` takes the time and returns left and right.
    std::string code;
    // Those whose values `set` takes, in order.
    std::vector<std::string> parameters;
};

// For an episode that has a sound.
SoundScript loadSoundScript(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace kiln
