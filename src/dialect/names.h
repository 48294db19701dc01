#pragma once

#include <string_view>

namespace kiln {

// The source, such as "@time", that names.txt gives a name in "metal" or "glsl". Empty if it gives none.
std::string_view sourceForName(std::string_view language, std::string_view plainName, int components);

}  // namespace kiln
