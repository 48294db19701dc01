// The animations of a standalone episode, as Metal.
#pragma once

#include "program/program.h"

namespace kiln {

bool hasAnimations(const Program& program);

// The episode's source, made to take Params that the wrapper has changed. Its timeline directives become plain
// comments, since the wrapper has done what they ask.
std::string withParamsInThreadMemory(const std::string& source);

// Defines `Params rk_animate(Params p, Uniforms u)`.
std::string animateFunction(const Program& program);

}  // namespace kiln
