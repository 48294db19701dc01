#pragma once

#include "media/picture.h"
#include "media/sound_source.h"
#include "program/program.h"

namespace kiln {

// 512 wide, in grey, as a browser's AnalyserNode would give it at `time`: the spectrum up to a quarter of the sample
// rate, from -100 to -30 dB, and the wave around a half. With both, the spectrum is the first row.
Picture analyseSound(SoundSource& sound, double time, SoundRows rows);

}  // namespace kiln
