// Makes nodes from what a user wrote. Each fails, with no location, if its operands do not suit it.
#pragma once

#include "expression/expression.h"

namespace kiln {

// An operator or a function.
Expression callExpression(std::string_view name, std::vector<Expression> arguments);
Expression swizzleExpression(Expression vector, std::string_view letters);
Expression withMatchingWidths(Expression node);

bool isGlslType(std::string_view name);
Expression constructExpression(std::string_view glslType, std::vector<Expression> arguments);

double constantNumber(const Expression& expression, std::string_view what);
Easing bezierEasing(const std::vector<Expression>& handles);

}  // namespace kiln
