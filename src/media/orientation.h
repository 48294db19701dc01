#pragma once

#include <string_view>

#include "media/picture.h"

namespace kiln {

// Turns and mirrors a picture as it is to be shown. `exif` is its EXIF block, which may be empty, or its TIFF file.
Picture upright(Picture stored, std::string_view exif);

}  // namespace kiln
