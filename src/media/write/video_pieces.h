// One encoder does not fill a large machine. So stretches of a video are encoded at once, and their packets are then
// copied into one file.
#pragma once

#include "core/output_file.h"
#include "media/write/codecs.h"

namespace kiln {

// How many copies of the encoder fill this machine's cores and fit in its memory.
int encodersFor(const std::filesystem::path& output, Size size, const Encoding& encoding);

// The first frame of each piece, and then `frameCount`. The pieces need no more key frames than the whole would.
std::vector<int64_t> splitIntoPieces(int64_t frameCount, int encoders, int keyInterval);

struct VideoPieces {
    std::vector<std::filesystem::path> files;
    // The first frame of each, and then the frame after the last.
    std::vector<int64_t> starts;
    FrameRate rate;
    // A WAV file, what encodeSoundAhead returned, or empty.
    std::filesystem::path sound;
    // In ffmpeg's metadata format, or empty.
    std::string metadata;
};

// Encodes a WAV file for `output` where that is slow, so that it can be done beside the pictures. Returns the file to
// join, which is next to `wav` or is `wav` itself.
std::filesystem::path encodeSoundAhead(const std::filesystem::path& wav, const std::filesystem::path& output);

// Writes and commits `output`.
void joinVideo(const VideoPieces& pieces, OutputFile& output);

}  // namespace kiln
