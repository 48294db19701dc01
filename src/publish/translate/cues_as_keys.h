#pragma once

#include "program/program.h"

namespace kiln {

// The program for a host that has only a clock. Taps, hits, beats and levels become keys, so that they still fit the
// soundtrack if that is started at time 0. Warns of titles and lettering, which are left behind.
Program withCuesAsKeys(Program program, const Reporter& report);

}  // namespace kiln
