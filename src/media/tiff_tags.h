#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace kiln {

enum class TiffTag : uint16_t { Compression = 259, Orientation = 274 };

// A tag of the first picture of a TIFF file, or of an EXIF block, which has the same form. Nothing if it is absent.
std::optional<int> readTiffTag(std::string_view bytes, TiffTag tag);

}  // namespace kiln
