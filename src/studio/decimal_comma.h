#pragma once

#include <functional>

namespace kiln::ui {

// Draws a field for a number, in which a comma, typed or pasted, is a decimal point. Left alone, ImGui drops it and
// reads 0,05 as 5. Returns what `drawField` does.
bool withDecimalComma(const std::function<bool()>& drawField);

}  // namespace kiln::ui
