#pragma once

#include <string>
#include <string_view>

namespace kiln {

// A formula in the usual part of TeX, as a <math> element, which browsers lay out themselves. Fails at what it does not
// know.
std::string mathMlOf(std::string_view tex, bool isBlock);

}  // namespace kiln
