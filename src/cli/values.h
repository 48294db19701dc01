#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "media/frame_sink.h"

// Readers of options' values. Each fails with a UsageError that says what the option takes.
namespace kiln {

double readNumber(const std::string& text, double min, double max);
double readPositive(const std::string& text, double max);
int64_t readInteger(const std::string& text, int64_t min, int64_t max);
// Exactly `count`, separated by commas. `form` shows how, as in "X,Y".
std::vector<double> readNumbers(const std::string& text, size_t count, std::string_view form);
Size readSize(const std::string& text);
FrameRate readFrameRate(const std::string& text);
// `form` is "NAME=VALUE" or the like.
std::pair<std::string, std::string> readAssignment(const std::string& text, std::string_view form);
// The position of `text` among the choices.
size_t readChoice(const std::string& text, const std::vector<std::string>& choices);

}  // namespace kiln
