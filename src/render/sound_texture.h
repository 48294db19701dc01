#pragma once

#include "media/picture.h"
#include "media/sound_source.h"
#include "program/program.h"

namespace kiln {

// 512 wide, in grey, as a browser's AnalyserNode would give it at `time`: the spectrum up to a quarter of the sample
// rate, from -100 to -30 dB, and the wave around a half. With both, the spectrum is the first row. With fewer
// `columns`, each is the mean of those that it covers.
Picture analyseSound(SoundSource& sound, double time, SoundRows rows, int columns = 0);

}  // namespace kiln
