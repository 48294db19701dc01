// The parts of an episode's source that its page shows by themselves.
#pragma once

#include "program/program.h"

namespace kiln {

// What the picture uses that is new or changed since `earlier`, the last stage's source.
std::string newPictureCode(const Program& program, std::string_view source, std::string_view earlier);

// What only the sound uses.
std::string soundCode(const Program& program, std::string_view source);

}  // namespace kiln
