#include <stb/stb_image.h>

#include <cstring>
#include <memory>

#include "core/source_file.h"
#include "media/read/stored_picture.h"

namespace kiln {

StoredPicture readRadiance(const std::filesystem::path& path) {
    const std::string bytes = readFile(path, maxPictureFileBytes - 1);
    Size size;
    int channels = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                              &size.width, &size.height, &channels) == 0) {
        failAsDamaged(path, "Radiance picture");
    }
    checkPictureSize(size, path);

    // Left to read from memory, stb takes what is missing from a file to be zeros.
    struct Stream {
        const std::filesystem::path& path;
        std::string_view rest;
    } stream = {path, bytes};
    const stbi_io_callbacks callbacks = {
        .read =
            [](void* user, char* to, int wanted) {
                auto& from = *static_cast<Stream*>(user);
                if (from.rest.empty()) failAsDamaged(from.path, "Radiance picture");
                const size_t count = from.rest.copy(to, wanted);
                from.rest.remove_prefix(count);
                return static_cast<int>(count);
            },
        .skip =
            [](void* user, int count) {
                std::string_view& rest = static_cast<Stream*>(user)->rest;
                rest.remove_prefix(std::min<size_t>(count, rest.size()));
            },
        .eof = [](void* user) { return static_cast<Stream*>(user)->rest.empty() ? 1 : 0; }};
    const std::shared_ptr<float> pixels(
        stbi_loadf_from_callbacks(&callbacks, &stream, &size.width, &size.height, &channels, 4), stbi_image_free);
    if (!pixels) failAsDamaged(path, "Radiance picture");
    Picture picture(size, true);
    std::memcpy(picture.texels.data(), pixels.get(), picture.texels.size());
    return {.picture = std::move(picture), .space = StoredPicture::Space::LinearRgb};
}

}  // namespace kiln
