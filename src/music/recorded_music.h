#pragma once

#include <functional>
#include <string>

#include "media/sound_source.h"
#include "music/music.h"

namespace kiln {

inline constexpr double maxMusicSeconds = 3 * 3600;

// A sound that can be read ahead.
struct Recording {
    enum class Ending {
        Stops,
        Repeats,
        // A shader's sound. More of it is analysed when a later time is asked for, with the same scale of levels.
        GoesOn,
    };

    // The same for the same sound, so that one analysis serves every reload and every shot.
    std::string identity;
    std::function<std::unique_ptr<SoundSource>()> open;
    double seconds = 0;
    Ending ending = Ending::Stops;
};

// Nothing is read until it is first needed.
std::shared_ptr<const Music> listenTo(Recording recording, const MusicSettings& settings);

}  // namespace kiln
