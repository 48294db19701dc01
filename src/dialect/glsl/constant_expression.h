#pragma once

#include <functional>
#include <optional>

#include "program/parameter.h"

namespace kiln::glsl {

// The value of a name, or nothing.
using Variables = std::function<std::optional<Numbers>(std::string_view)>;

// Works out the expression that `text` begins with: numbers, + - * /, constructors, and a few functions such as floor
// and max. A name may begin with $. Nothing if there is no such expression.
std::optional<Numbers> evaluate(std::string_view text, const Variables& variables = {});

}  // namespace kiln::glsl
