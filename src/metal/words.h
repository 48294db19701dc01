#pragma once

#include <string_view>
#include <vector>

namespace kiln::metal {

// The identifiers and numbers of a source text, outside comments, before any preprocessing.
std::vector<std::string_view> wordsOfCode(std::string_view text);

}  // namespace kiln::metal
