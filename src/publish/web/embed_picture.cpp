#include "publish/web/embed_picture.h"

#include <algorithm>
#include <cmath>

#include "core/encoding.h"
#include "core/output_file.h"
#include "media/still_writer.h"

namespace kiln {
namespace {

// Layers follow each other down the picture.
std::string encodedAsUrl(const Picture& picture, bool isPhotograph) {
    std::vector<std::byte> bytes = picture.texels;
    if (picture.isFloat) {
        bytes.clear();
        for (size_t i = 0; i < picture.pixelCount(); ++i) {
            for (const float value : picture.at(i)) {
                bytes.push_back(static_cast<std::byte>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 255)));
            }
        }
    }
    const ScratchFolder scratch;
    const std::filesystem::path file = scratch.path() / (isPhotograph ? "picture.jpg" : "picture.png");
    const auto sink = openStill(file, {picture.size.width, picture.size.height * picture.depth}, {.quality = 92});
    sink->write(bytes);
    sink->finish();
    return embedFile(file, isPhotograph ? "image/jpeg" : "image/png");
}

}  // namespace

std::string embedFile(const std::filesystem::path& path, std::string_view mediaType) {
    return dataUrl(mediaType, readFile(path, maxEmbeddedBytes));
}

EmbeddedPicture embedPicture(const Picture& picture, const std::filesystem::path& origin) {
    const std::string extension = extensionOf(origin);
    return {encodedAsUrl(picture, extension == ".jpg" || extension == ".jpeg"), picture.size, picture.depth};
}

}  // namespace kiln
