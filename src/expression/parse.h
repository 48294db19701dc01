#pragma once

#include "core/diagnostic.h"
#include "expression/expression.h"

namespace kiln {

inline constexpr size_t maxExpressionBytes = size_t{4} << 20;
inline constexpr int maxExpressionDepth = 200;
inline constexpr int maxExpressionWidth = 4096;

struct ParseRules {
    // What a name stands for, as nameExpression() makes it. Nothing if it is unknown.
    std::function<std::optional<Expression>(std::string_view)> lookUp;
    // The names to suggest for an unknown one.
    std::function<std::vector<std::string>()> names;
    // #rrggbb has four components, and not three.
    bool colorsHaveAlpha = false;
    // #rrggbbaa is multiplied by its alpha.
    bool premultipliesColors = false;
    // For a default in GLSL, or a size in ISF: only + - * / are operators, there are no sources, constructors such as
    // vec3 exist, a name may begin with $, and whatever follows the expression is passed over.
    bool isGlsl = false;
};

// `start` is where the text begins in its line, and an error points into that. With no line, it shows the text alone.
Expression parseExpression(std::string_view text, const ParseRules& rules = {}, const Location& start = {});

// "#rrggbb" or "#rrggbbaa", by the rules on colours.
std::optional<Numbers> parseColor(std::string_view text, const ParseRules& rules);

// The value of the constant GLSL expression that `text` begins with. Nothing if there is none, or it is not finite.
std::optional<Numbers> parseGlslConstant(std::string_view text);

}  // namespace kiln
