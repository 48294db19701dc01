#pragma once

#include "core/output_file.h"
#include "media/sound_source.h"

namespace kiln {

// Stereo 24-bit PCM.
class WavWriter {
public:
    // Past the 4 GiB that RIFF can count, about four hours, the file is RF64.
    WavWriter(const std::filesystem::path& path, int sampleRate, int64_t sampleCount);

    // Each from -1 to 1.
    void write(std::span<const StereoSample> samples);
    void finish() { file_.commit(); }

private:
    OutputFile file_;
};

}  // namespace kiln
