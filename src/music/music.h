#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "expression/source.h"

namespace kiln {

inline constexpr double minTempo = 20;
inline constexpr double maxTempo = 400;
inline constexpr double maxEnvelopeSeconds = 60;
inline constexpr double usualRelease = 0.1;
// What @onset is until the first hit, so that an effect which fades after a hit is over.
inline constexpr double longAgo = 1000;

// How a soundtrack is listened to.
struct MusicSettings {
    // The seconds in which a level rises by a factor of e ahead of a hit, and falls by it afterwards.
    std::optional<double> attack;
    std::optional<double> release;
    // Beats a minute, and the time of beat 0. Each is found in the track if it is left out.
    std::optional<double> tempo;
    std::optional<double> firstBeat;

    bool operator==(const MusicSettings&) const = default;
    // These, with `defaults` for what is left out.
    MusicSettings over(const MusicSettings& defaults) const;
};

class Track;

// A soundtrack, as expressions read it. Any thread may call it.
class Music {
public:
    virtual ~Music() = default;
    // Of a source for which isMusic() holds.
    virtual double valueOf(const Source& source, double time) const = 0;
    // The analysis that covers this time, which the first call makes. Null for a microphone.
    virtual std::shared_ptr<const Track> trackAt(double time) const = 0;
};

}  // namespace kiln
