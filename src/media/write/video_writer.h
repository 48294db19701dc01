#pragma once

#include "media/write/codecs.h"

namespace kiln {

// `sound` is a WAV file of the same length as the video, or empty. A path in .png gives an animated PNG.
std::unique_ptr<FrameSink> openVideo(const std::filesystem::path& path, Size size, FrameRate rate,
                                     const Encoding& encoding, const std::filesystem::path& sound = {});

// The extension of a container for a stretch of `output` that is later copied into it.
std::string pieceExtension(const std::filesystem::path& output, const Encoding& encoding);

// Encodes such a stretch straight into `piece`, with its share of the cores when `encoders` of them run at once.
std::unique_ptr<FrameSink> openVideoPiece(const std::filesystem::path& piece, const std::filesystem::path& output,
                                          Size size, FrameRate rate, const Encoding& encoding, int encoders);

}  // namespace kiln
