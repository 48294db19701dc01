// The sounds that an artwork can play and follow.
#pragma once

#include "music/recorded_music.h"
#include "program/pixel_kernel.h"

namespace kiln {

struct SoundtrackFile {
    std::unique_ptr<SoundSource> open() const { return openSoundFile(path, repeats ? seconds : 0); }

    std::filesystem::path path;
    double seconds = 0;
    // A video that is an input does, and its sound with it.
    bool repeats = false;
};

// Fails if it has no sound.
SoundtrackFile soundtrackIn(const std::filesystem::path& path);
std::optional<SoundtrackFile> soundtrackOf(const Input& input);

Recording recordingOf(const SoundtrackFile& file);
// Of the program's own sound, computed on the CPU engine, so that it is the same whatever draws the picture.
Recording recordingOfSound(Program program, const KernelOptions& options);
// The same text for the same settings, of those that the sound depends on.
std::string describeSoundSettings(const Sound& sound, const std::vector<Parameter>& parameters,
                                  const std::vector<double>& taps);
// Fails if the program's own sound follows the music, which is itself.
void checkSoundForCycle(const Program& program);

}  // namespace kiln
