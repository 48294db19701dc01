// The formats that Kiln writes without ffmpeg.
#pragma once

#include "core/output_file.h"
#include "media/write/encoding.h"
#include "media/write/frame_compressor.h"

namespace kiln {

inline constexpr int maxJpegSide = 65500;
inline constexpr int maxWebpSide = 16383;

// Stills. `file` must outlive the writer, and is not committed by it.
std::unique_ptr<FrameSink> makePngWriter(OutputFile& file, Size size, const Encoding& encoding);
std::unique_ptr<FrameSink> makeJpegWriter(OutputFile& file, Size size, int quality);
std::unique_ptr<FrameSink> makeWebpWriter(OutputFile& file, Size size, const Encoding& encoding);
std::unique_ptr<FrameSink> makeExrWriter(OutputFile& file, Size size, const Encoding& encoding);

// Animations, which repeat for ever.
std::unique_ptr<FrameCompressor> openGif(const std::filesystem::path& path, Size size, FrameRate rate,
                                         const Encoding& encoding);
std::unique_ptr<FrameCompressor> openAnimatedPng(const std::filesystem::path& path, Size size, FrameRate rate,
                                                 const Encoding& encoding);
std::unique_ptr<FrameCompressor> openAnimatedWebp(const std::filesystem::path& path, Size size, FrameRate rate,
                                                  const Encoding& encoding);

}  // namespace kiln
