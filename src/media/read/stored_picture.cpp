#include "media/read/stored_picture.h"

#include <cstring>

#include "core/diagnostic.h"

namespace kiln {

Picture asShown(StoredPicture stored, ColorHandling colors, const std::filesystem::path& path) {
    if (colors == ColorHandling::Managed) convertToSrgb(stored, path);
    return upright(std::move(stored.picture), stored.orientation);
}

void widenToFloats(Picture& picture, int top) {
    // From the end, so that no pixel is overwritten before it is read.
    for (size_t i = picture.pixelCount(); i-- > 0;) {
        std::array<uint16_t, 4> channels{};
        std::memcpy(channels.data(), &picture.texels[i * sizeof channels], sizeof channels);
        Color color;
        for (size_t c = 0; c < 4; ++c) color[c] = static_cast<float>(channels[c]) / static_cast<float>(top);
        picture.set(i, color);
    }
}

void failAsDamaged(const std::filesystem::path& path, std::string_view format) {
    fail("'{}' is cut short, damaged, or a kind of {} that Kiln cannot read", path.string(), format);
}

}  // namespace kiln
