#pragma once

#include <memory>

#include "core/output_file.h"
#include "media/frame_sink.h"

namespace kiln {

inline constexpr int maxJpegSide = 65500;

// `file` must outlive the writer, and is not committed by it.
std::unique_ptr<FrameSink> makeJpegWriter(OutputFile& file, Size size, int quality);

}  // namespace kiln
