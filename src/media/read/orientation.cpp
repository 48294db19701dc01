#include "media/read/orientation.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "media/read/stored_picture.h"

namespace kiln {
namespace {

// In strips, so that a rotation does not miss the cache at every pixel.
template <size_t PixelBytes>
void place(const Picture& stored, const Placement& placement, Picture& shown) {
    constexpr int strip = 64;
    const auto [width, height] = stored.size;
    const std::byte* from = stored.texels.data();
    std::byte* to = shown.texels.data();
    for (int left = 0; left < width; left += strip) {
        for (ptrdiff_t y = 0; y < height; ++y) {
            for (ptrdiff_t x = left; x < std::min(left + strip, width); ++x) {
                const ptrdiff_t index = placement.first + x * placement.alongRow + y * placement.alongColumn;
                std::memcpy(to + index * PixelBytes, from + (y * width + x) * PixelBytes, PixelBytes);
            }
        }
    }
}

}  // namespace

Placement placementOf(Size stored, int orientation, bool bottomRowFirst) {
    const bool swapsAxes = orientation >= 5;
    const bool reversesColumns = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool reversesRows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const Size shown = swapsAxes ? Size{stored.height, stored.width} : stored;
    const auto indexOf = [&](int column, int row) {
        ptrdiff_t x = reversesColumns ? stored.width - 1 - column : column;
        ptrdiff_t y = reversesRows ? stored.height - 1 - row : row;
        if (swapsAxes) std::swap(x, y);
        return (bottomRowFirst ? shown.height - 1 - y : y) * shown.width + x;
    };
    return {shown, indexOf(0, 0), indexOf(1, 0) - indexOf(0, 0), indexOf(0, 1) - indexOf(0, 0)};
}

int orientationInExif(std::string_view block) {
    constexpr std::string_view header("Exif\0\0", 6);
    if (block.starts_with(header)) block.remove_prefix(header.size());
    if (block.empty()) return 1;
    const std::string whole = std::string(header).append(block);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(whole.data()), whole.size()), exif_data_unref);
    const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

Picture upright(Picture stored, int orientation) {
    if (orientation < 2 || orientation > 8) return stored;
    const Placement placement = placementOf(stored.size, orientation);
    Picture shown(placement.shown, stored.isFloat);
    (stored.isFloat ? place<sizeof(Color)> : place<4>)(stored, placement, shown);
    return shown;
}

}  // namespace kiln
