#pragma once

#include "program/program.h"

namespace kiln::glsl {

// Makes Shadertoy's iChannelTime start again whenever a channel's video does. It is called once inputs have their
// files.
void followChannelVideos(Program& program);

}  // namespace kiln::glsl
