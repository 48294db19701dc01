// Finds hits and beats.
//
// A hit is a peak in how fast the spectrum rises. The tempo is the lag at which those peaks best repeat, and the beats
// are the path through them that keeps closest to it, as in Ellis, "Beat Tracking by Dynamic Programming" (2007).
#pragma once

#include "music/music.h"
#include "music/spectrogram.h"

namespace kiln {

// Times are in seconds, and rise.
struct Rhythm {
    // Beat 0 is the first. Before it and after the last, they go on at the tempo.
    double beatAt(double time) const;
    double timeOfBeat(double beat) const;
    double sinceHit(double time) const;

    std::vector<double> hits;
    // At least one.
    std::vector<double> beats = {0};
    double secondsPerBeat = 0.5;
    // Nothing in the sound repeats, so the tempo is made up.
    bool isGuessed = false;
};

Rhythm findRhythm(const Spectrogram& spectrogram, const MusicSettings& settings);

}  // namespace kiln
