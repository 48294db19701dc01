// Joins a Program to the next one, or to its own last frame.
#pragma once

#include "program/program.h"

namespace kiln {

// The first flat input that has no file, or else the first flat one. Null if there is none but those in `taken`.
Input* firstPictureInput(Program& program, const std::set<std::string>& taken = {});

// Makes the input hold the picture of the frame before. Rows go the way that the shader counts them, unless
// `isBottomRowFirst` says.
void feedBack(Program& program, const std::string& input, std::optional<bool> isBottomRowFirst);

// Makes the picture of `chain` the first picture input of `next`, which has one stage and such an input. What belongs
// to stage N, counted from 1, is named "N.name", but for the first.
void appendStage(Program& chain, Program next);

// A name without the number of its stage.
std::string_view nameInStage(std::string_view name, size_t stage);
// Such as "2 ripple".
std::string titleOfStage(const Program& program, size_t stage);

// The full name of the parameter, or the input, that a user calls NAME or STAGE.NAME. Unchanged if there is none.
std::string resolveParameterName(const Program& program, std::string_view name, const Reporter& report);
std::string resolveInputName(const Program& program, std::string_view name);

}  // namespace kiln
