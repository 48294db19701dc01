#pragma once

#include <stop_token>

#include "core/diagnostic.h"
#include "media/sound_source.h"
#include "render/clip.h"

namespace kiln {

// Writes the first `seconds` of the clip's sound as a WAV file. NaN becomes silence and anything louder than 1 is
// clipped; the first time of each is reported.
void writeSoundTrack(SoundSource& sound, const Clip& clip, double seconds, const std::filesystem::path& path,
                     const Reporter& report, const std::stop_token& stop = {});

}  // namespace kiln
