// What expressions read at a Moment.
#pragma once

#include "program/program.h"
#include "render/moment.h"

namespace kiln {

// Of any source that needs no pass. `pixels` is what @pixels gives.
double valueOfSource(const Source& source, int lane, const Program& program, const Moment& moment, size_t stage,
                     const Extent& pixels);

// The program and the moment must outlive the result.
ParameterValues valuesAt(const Program& program, const Moment& moment, size_t stage = 0);
Extent extentAt(const ExtentFormula& formula, const Program& program, const Moment& moment);

// A place in the Program's own coordinates, in pixels from the bottom left.
std::array<double, 2> pixelsFromProgram(std::array<double, 2> place, Coordinates coordinates, const Moment& moment);
std::array<double, 2> programFromPixels(std::array<double, 2> place, Coordinates coordinates, const Moment& moment);

}  // namespace kiln
