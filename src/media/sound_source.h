#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace kiln {

struct StereoSample {
    float left = 0;
    float right = 0;
};

inline constexpr int defaultSampleRate = 48000;

class SoundSource {
public:
    virtual ~SoundSource() = default;
    virtual int sampleRate() const = 0;
    // Sample i is that at the time start + (first + i) / sampleRate(). It may be NaN or louder than 1.
    virtual void read(double start, int64_t first, std::span<StereoSample> samples) = 0;
};

// A file's sound, decoded as it is read. It repeats every `period` seconds; with 0 it plays once.
std::unique_ptr<SoundSource> openSoundFile(const std::filesystem::path& path, double period = 0);

}  // namespace kiln
