#include "publish/web/embed_picture.h"

#include "core/encoding.h"
#include "core/output_file.h"
#include "media/write/still_writer.h"

namespace kiln {
namespace {

Picture inEightBits(const Picture& floats) {
    Picture picture(floats.size, false, floats.depth);
    for (size_t i = 0; i < floats.pixelCount(); ++i) picture.set(i, floats.at(i));
    return picture;
}

// Layers follow each other down the picture.
std::string encodedAsUrl(const Picture& picture, bool isPhotograph) {
    const ScratchFolder scratch;
    const std::filesystem::path file = scratch.path() / (isPhotograph ? "picture.jpg" : "picture.png");
    const auto sink = openStill(file, {picture.size.width, picture.size.height * picture.depth}, {.quality = 92});
    sink->write(picture.isFloat ? inEightBits(picture).texels : picture.texels);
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
