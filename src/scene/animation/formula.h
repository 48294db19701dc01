#pragma once

#include "expression/parse.h"
#include "scene/document.h"

namespace kiln::scene {

// Such as "pi".
bool isReservedName(std::string_view name);
ParseRules rulesWith(const std::vector<Variable>& variables);

// Gives the formula the expression of its text. Fails unless that is one number, or as many as it stands for.
Formula parseFormula(Formula formula, const ParseRules& rules);
// The variable takes the expression's width.
Variable withFormula(Variable variable, const std::string& text, const ParseRules& rules);

// Those of variables too.
void forEachFormula(const Document& document, const std::function<void(const Formula&)>& visit);
// Whether anything in it follows the clock, the pointer or music, with its variables as they are.
bool isAnimated(const Document& document);
// Of every keys(...) that follows the clock. They rise.
std::vector<double> keyTimesOf(const Document& document);

}  // namespace kiln::scene
