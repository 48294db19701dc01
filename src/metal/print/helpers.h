#pragma once

#include <set>

#include "metal/print/glsl.h"

namespace kiln::metal {

inline constexpr std::string_view helperPrefix = "metal_";

// By the name of the function that each defines, less the prefix, and without its leading comment.
using Paragraphs = std::map<std::string, std::string_view>;
Paragraphs paragraphsOf(std::string_view text);

// An identifier, a number or one other character.
std::string_view firstToken(std::string_view text);

// GLSL's name for a numeric type.
std::string numericName(const Type& type, Precision precision);

// The GLSL for Metal's functions, from the *_helpers.glsl files, printed only when used.
//
// Each helper is a paragraph, written once for all types. T stands for the type of its first argument, S for one lane
// of that, U for its unsigned form and BITS for its width; R stands for the result, and RS for one lane of it. A helper
// that takes S is applied to each lane of a vector. One helper may call another, with the same types.
class Helpers {
public:
    explicit Helpers(Precision precision) : precision_(precision) {}

    // What to call for Metal's function `name`: a helper, which is then part of text(), or GLSL's own function.
    std::string function(const std::string& name, const Type& operand, const Type& result);
    const std::string& text() const { return text_; }

private:
    std::string_view find(const std::string& name, const Type& operand) const;
    std::string instantiate(std::string_view helper, const Type& operand, const Type& result);
    std::string laneByLane(const std::string& name, int arguments, const Type& operand, const Type& result) const;

    Precision precision_;
    std::set<std::string> printed_;
    std::string text_;
};

}  // namespace kiln::metal
