#pragma once

#include "media/picture.h"
#include "media/sound_source.h"
#include "program/program.h"

namespace kiln {

// The same on every run. `size` is a wish, which a lookup table and a volume ignore.
Picture makeStandIn(StandIn kind, TextureShape shape, Size size);

// A beat, a bass line and a chord: something for a spectrum to show.
std::unique_ptr<SoundSource> makeStandInMusic();

}  // namespace kiln
