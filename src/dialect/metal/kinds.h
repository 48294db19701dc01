// The kinds of entry point that a Metal file can have. Each fills in a Program whose entry and kind are set.
#pragma once

#include "dialect/directives.h"
#include "dialect/load.h"
#include "dialect/metal/sound_script.h"
#include "metal/library.h"

namespace kiln::metal {

// What the host of an episode declares, where the source looks like one and does not declare it itself.
std::vector<ParseOptions::HostLine> episodeHostLines(const SourceFile& source, const Directives& directives);
bool takesHostArguments(const Signature& function);
void buildEpisode(Library& library, const Signature& shade, SoundPrecision sound, Program& program);
SoundScript buildSoundScript(Library& library);

// "color", "layer", "distortion" or "fill": the one that `chosen` names, or else the one that the signature suggests.
std::string effectKind(const Signature& function, const std::string& chosen);
void buildEffect(Library& library, const Signature& function, Program& program);

void buildFragment(Library& library, const Signature& function, Program& program);
void buildKernel(Library& library, const Signature& function, Program& program);

}  // namespace kiln::metal
