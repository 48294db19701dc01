#pragma once

#include <filesystem>

#include "music/live_music.h"

namespace kiln {

// The default recording device, heard as music.
class Microphone {
public:
    // Fails if there is none.
    explicit Microphone(const MusicSettings& settings);
    Microphone(const Microphone&) = delete;
    Microphone& operator=(const Microphone&) = delete;
    ~Microphone();

    const std::shared_ptr<LiveMusic>& music() const { return music_; }

    // `time` is the clock's, and the take will begin with that much silence.
    void startTake(double time);
    bool isTaking() const;
    // As a WAV file.
    void saveTake(const std::filesystem::path& path);

private:
    void hear(std::span<const StereoSample> samples);

    std::shared_ptr<LiveMusic> music_;
    mutable std::mutex mutex_;
    std::optional<double> takeStart_;
    std::deque<StereoSample> take_;
    uint32_t device_ = 0;
};

}  // namespace kiln
