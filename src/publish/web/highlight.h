#pragma once

#include <string>
#include <string_view>

namespace kiln {

// Metal, GLSL, Swift or JSON as HTML, with its words in spans that style.css colours.
std::string highlighted(std::string_view code);

}  // namespace kiln
