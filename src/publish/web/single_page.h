#pragma once

#include "artwork/export.h"

namespace kiln {

// One file that needs no other: the live shader, with a still for browsers that have no WebGL 2.
std::string translateToHtml(const Artwork& artwork, Device& device, Size stillSize, const Supervisor& supervisor);

// The same, as a gallery in which scrolling drives @progress, and each picture in turn is the shader's input.
std::string translateToGallery(const Artwork& artwork, const std::vector<std::filesystem::path>& pictures,
                               const Reporter& report);

// A script that lets a site show the shader as <kiln-shader name="NAME">.
std::string translateToElement(const Artwork& artwork, const std::string& name, const Reporter& report);

}  // namespace kiln
