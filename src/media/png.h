#pragma once

#include <memory>

#include "core/output_file.h"
#include "media/frame_sink.h"
#include "media/picture.h"

namespace kiln {

Picture readPng(const std::filesystem::path& path);

// `file` must outlive the writer, and is not committed by it.
std::unique_ptr<FrameSink> makePngWriter(OutputFile& file, Size size, int bitDepth, bool hasAlpha);

}  // namespace kiln
