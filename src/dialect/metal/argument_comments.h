#pragma once

#include "program/parameter.h"

namespace kiln::metal {

// Takes a parameter's description, and its range, from a comment after its declaration: `float gap, // 0-0.3: grout`.
void readArgumentComment(Parameter& parameter, const Location& declaration);

// Moves a guess that lies outside its range to the middle of it.
void guessWithinRange(Parameter& parameter);

}  // namespace kiln::metal
