#pragma once

#include <filesystem>
#include <memory>

#include "media/frame_sink.h"
#include "media/write/encoding.h"

namespace kiln {

// .png, .jpg, .exr or .webp.
bool isStillPath(const std::filesystem::path& path);

// Fails if such a still cannot be made: a size that its format cannot take, say, or an option that it has not.
void checkStill(const std::filesystem::path& path, Size size, const Encoding& encoding);

// The format is that of the extension. Except for WebP, rows go to the disk as they come.
std::unique_ptr<FrameSink> openStill(const std::filesystem::path& path, Size size, const Encoding& encoding);

// A file for each frame, from number `first`. They all appear at the end.
std::unique_ptr<FrameSink> openNumberedStills(const std::filesystem::path& pattern, Size size, const Encoding& encoding,
                                              int64_t first = 0);

}  // namespace kiln
