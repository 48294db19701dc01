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
    // A data URL, or empty, and the id of the element that holds it. Shaders of one page share that.
    std::string soundtrack;
    std::string soundtrackId;
};

bool followsProgress(const Parameter& parameter);

// Fails if WebGL 2 cannot run it.
LiveShader makeLiveShader(const Artwork& artwork);

}  // namespace kiln
