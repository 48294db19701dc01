#pragma once

#include <filesystem>
#include <memory>

#include "media/frame_sink.h"

namespace kiln {

struct StillSettings {
    // Of a PNG: 8 or 16.
    int bitDepth = 8;
    // Of a JPEG: 1 to 100.
    int quality = 95;
    bool hasAlpha = true;
};

bool isStillPath(const std::filesystem::path& path);

// Whether the file name has a "%d" or "%05d" for the frame's number.
bool isNumberedPath(const std::filesystem::path& path);
std::filesystem::path numberedPath(const std::filesystem::path& pattern, int64_t frame);

// A PNG, JPEG or EXR, by extension. Rows go to the disk as they come.
std::unique_ptr<FrameSink> openStill(const std::filesystem::path& path, Size size, const StillSettings& settings);

// A file for each frame, from number `first`. They all appear at the end.
std::unique_ptr<FrameSink> openNumberedStills(const std::filesystem::path& pattern, Size size,
                                              const StillSettings& settings, int64_t first = 0);

}  // namespace kiln
