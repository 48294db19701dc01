// The parts of an episode's source that its page shows by themselves.
#pragma once

#include <set>

#include "program/program.h"

namespace kiln {

// The lines, from 1, of definitions that `earlier` does not have. None if it has no code.
std::set<int> newLines(std::string_view source, std::string_view earlier);

// What the picture uses that is new or changed since `earlier`, the stages' source.
std::string newPictureCode(const Program& program, std::string_view source, std::string_view earlier);

// What only the sound uses.
std::string soundCode(const Program& program, std::string_view source);

}  // namespace kiln
