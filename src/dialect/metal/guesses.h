#pragma once

#include "dialect/metal/length_units.h"
#include "program/program.h"

namespace kiln::metal {

// "uLightDir_2" gives light, dir: in lower case, without digits or a one-letter prefix.
std::vector<std::string> wordsOfName(std::string_view name);
bool nameHasWord(std::string_view name, std::initializer_list<std::string_view> words);

// Gives a parameter a value from its name and type, by the rules in guesses.txt. `colorsSoFar` makes successive
// colours differ.
void guessValue(Parameter& parameter, int colorsSoFar);

// Gives a length, a place or a speed the rule's value for the unit that it turns out to be in.
void guessInUnit(Parameter& parameter, LengthUnit unit);

// Either of `width` and `height` alone may be that of a line, but together they are the size of the picture.
void guessSize(std::vector<Parameter>& parameters);

// What a texture shows when it is given no picture.
StandIn guessStandIn(std::string_view name, size_t inputsSoFar);

}  // namespace kiln::metal
