// A page carries its textures as data URLs, since WebGL may not read a picture from beside a file:// page.
#pragma once

#include "core/source_file.h"
#include "media/picture.h"

namespace kiln {

inline constexpr size_t maxEmbeddedBytes = size_t{64} << 20;

struct EmbeddedPicture {
    std::string url;
    // Of one layer.
    Size size;
    int layers = 1;
};

std::string embedFile(const std::filesystem::path& path, std::string_view mediaType);

// Encoded again, so that every browser sees what Kiln read: as a JPEG if `origin` is one, and otherwise as a PNG.
EmbeddedPicture embedPicture(const Picture& picture, const std::filesystem::path& origin = {});

}  // namespace kiln
