#pragma once

#include <set>
#include <string>
#include <string_view>

namespace kiln {

// Metal, GLSL, Swift or JSON as HTML, with its words in spans that page.css colours. Marked lines count from 1.
std::string highlighted(std::string_view code, const std::set<int>& markedLines = {});

}  // namespace kiln
