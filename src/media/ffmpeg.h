#pragma once

#include <filesystem>
#include <memory>

#include "core/process.h"

namespace kiln {

using Arguments = std::vector<std::string>;

Arguments& operator+=(Arguments& arguments, const Arguments& more);

// `tool` is "ffmpeg" or "ffprobe". It is told to print errors only.
std::unique_ptr<Process> startFfmpeg(const Arguments& arguments, const std::string& tool = "ffmpeg");

// A path as ffmpeg must be given it, so that a colon or a leading dash in it means nothing.
std::string ffmpegPath(const std::filesystem::path& path);

// The options that open a user's video or sound. Playlists, which could name other files or hosts, are refused.
Arguments mediaInput(const std::filesystem::path& path);

}  // namespace kiln
