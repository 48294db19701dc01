#include "media/orientation.h"

#include <cstring>

#include "media/tiff_tags.h"

namespace kiln {

Picture upright(Picture stored, std::string_view exif) {
    const int orientation = readTiffTag(exif, TiffTag::Orientation).value_or(1);
    if (orientation < 2 || orientation > 8) return stored;
    const bool swapsAxes = orientation >= 5;
    const bool reversesColumns = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool reversesRows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    const auto [width, height] = stored.size;
    Picture shown(swapsAxes ? Size{height, width} : stored.size, stored.isFloat);
    const size_t pixelBytes = stored.rowBytes() / width;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            size_t x = reversesColumns ? width - 1 - column : column;
            size_t y = reversesRows ? height - 1 - row : row;
            if (swapsAxes) std::swap(x, y);
            std::memcpy(&shown.texels[y * shown.rowBytes() + x * pixelBytes],
                        &stored.texels[row * stored.rowBytes() + column * pixelBytes], pixelBytes);
        }
    }
    return shown;
}

}  // namespace kiln
