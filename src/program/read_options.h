// The words with which @channel, @input and --read say how a texture is read.
#pragma once

#include "program/program.h"

namespace kiln {

const std::vector<std::string>& readOptionNames();

// Takes options from the end of a directive's text, so that a path before them may hold spaces, and then takes the
// quotes off that path. `more` are further words that count as options.
std::vector<std::string> takeReadOptions(std::string_view& text, const std::vector<std::string>& more = {});

// `option` is one of readOptionNames().
void applyReadOption(std::string_view option, TextureUse& use, Input& input);

// Applies --read NAME=OPTION,... to every use of the input.
void setReadOptions(Program& program, std::string_view name, std::string_view options);

}  // namespace kiln
