#pragma once

#include "media/picture.h"

namespace kiln {

// The pictures that ffmpeg decodes. Each comes out upright, and one that is cut short is refused.
Picture readJpeg(const std::filesystem::path& path);
Picture readWebp(const std::filesystem::path& path);
Picture readBmp(const std::filesystem::path& path);
Picture readTiff(const std::filesystem::path& path);

}  // namespace kiln
