#pragma once

#include "artwork/artwork.h"

namespace kiln {

// For Shadertoy, with a generated map(). Fails if the scene has too many shapes for that.
std::string shaderOfScene(const Artwork& artwork);

// The artwork as pixel passes, which another host can run. Fails if a kernel cannot be one.
Program portableProgram(const Artwork& artwork);

// The same, with the reason in the words of `kiln translate`.
Program translatableProgram(const Artwork& artwork);

// A scene in which nothing happens in time, but for any turntable.
bool isStillScene(const Artwork& artwork);

}  // namespace kiln
