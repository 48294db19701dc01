#pragma once

#include "scene/keys.h"

namespace kiln::editor {

// Of text that was typed into a field.
struct TypedNumber {
    // Within the limits.
    double value = 0;
    // Null if it is a plain number, or arithmetic on plain numbers.
    std::shared_ptr<const Expression> expression;
};

// `text` stands for `count` numbers, of which `lane` is wanted. A comma is a decimal point if that makes it a number.
// Fails if it is no expression, or its value is beyond the limits.
TypedNumber readTypedNumber(const std::string& text, int count, int lane, const scene::Limits& limits,
                            const scene::Document& document, double time);

// "#rrggbb" or "#rgb", with or without the #. Fails otherwise.
scene::Color readTypedColor(std::string_view text);

}  // namespace kiln::editor
