#pragma once

#include <vector>

#include "media/sound_source.h"

namespace kiln {

// From `from` at a share of 0 to `to` at 1.
StereoSample mixed(StereoSample from, StereoSample to, float share);

// `count` samples from the time `start`, each `step` of the source's own samples after the last, read off the straight
// lines between them. NaN becomes silence, and what is louder than 1 is clipped.
std::vector<StereoSample> resample(SoundSource& source, double start, double step, size_t count);

}  // namespace kiln
