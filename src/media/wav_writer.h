#pragma once

#include "core/output_file.h"
#include "media/sound_source.h"

namespace kiln {

// Stereo 24-bit PCM.
class WavWriter {
public:
    // The format counts bytes in 32 bits.
    static constexpr int64_t maxSamples = (int64_t{UINT32_MAX} - 64) / 6;

    // With more than maxSamples the header says "to the end of the file", which ffmpeg can be told to believe.
    WavWriter(const std::filesystem::path& path, int sampleRate, int64_t sampleCount);

    // Each from -1 to 1.
    void write(std::span<const StereoSample> samples);
    void finish() { file_.commit(); }

private:
    OutputFile file_;
};

}  // namespace kiln
