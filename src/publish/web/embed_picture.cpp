#include "publish/web/embed_picture.h"

#include <png.h>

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

// Not Kiln's own writer: ISA-L's output can vary with where its state lies in memory, and a page must come out the
// same each time, or a build would write it again.
std::string pngOf(const std::vector<std::byte>& rgba, Size size) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = static_cast<png_uint_32>(size.width),
                       .height = static_cast<png_uint_32>(size.height),
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(length, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &length, 0, rgba.data(), 0, nullptr) == 0)
        fail("cannot encode a picture for the page: {}", image.message);
    bytes.resize(length);
    return bytes;
}

// Layers follow each other down the picture.
std::string encodedAsUrl(const Picture& picture, bool isPhotograph) {
    const Size size = {picture.size.width, picture.size.height * picture.depth};
    const std::vector<std::byte> rgba = picture.isFloat ? inEightBits(picture).texels : picture.texels;
    if (!isPhotograph) return dataUrl("image/png", pngOf(rgba, size));
    const ScratchFolder scratch;
    const std::filesystem::path file = scratch.path() / "picture.jpg";
    const auto sink = openStill(file, size, {.quality = 92});
    sink->write(rgba);
    sink->finish();
    return embedFile(file, "image/jpeg");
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
