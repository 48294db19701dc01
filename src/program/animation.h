// Gives parameters the values and expressions that users write.
#pragma once

#include "program/parameter.h"

namespace kiln {

// Of parameters that each read the next.
inline constexpr int maxAnimationChain = 64;

// An expression for `parameter`, which may read all of `parameters`. `start` is as for parseExpression.
Expression parseAnimation(const std::vector<Parameter>& parameters, const Parameter& parameter, std::string_view text,
                          const Location& start = {});

// Does what --set does to `parameter`, which is one of `parameters`. Numbers move its slider, and end an animation
// that does not read that. An expression becomes its animation. After an error nothing has changed.
void assign(std::vector<Parameter>& parameters, Parameter& parameter, std::string_view text);

// Fails if parameters read each other in a circle. `locate` gives the place of a parameter's animation.
void checkForCycles(const std::vector<Parameter>& parameters,
                    const std::function<Location(const Parameter&)>& locate = {});

// The parameters of these names, and all that they read.
std::vector<const Parameter*> withWhatTheyRead(const std::vector<Parameter>& parameters,
                                               const std::vector<std::string>& names);

// Calls `visit` for each source that the parameter's own value or animation reads.
void forEachSource(const Parameter& parameter, const std::function<void(const Source&)>& visit);

}  // namespace kiln
