#pragma once

#include "artwork/artwork.h"

namespace kiln {

// An artwork as the page's scripts run it. types.js describes the JSON.
struct LiveShader {
    // It has no "<", so it can stand in a script element.
    std::string json;
    // See ExpressionScript.
    std::string expressions;
    // A JavaScript expression, or empty. See SoundScript.
    std::string soundScript;
};

bool followsProgress(const Parameter& parameter);

// Fails if WebGL 2 cannot run it.
LiveShader makeLiveShader(const Artwork& artwork);

}  // namespace kiln
