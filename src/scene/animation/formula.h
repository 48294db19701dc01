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
bool hasFormulas(const Document& document);
// What they read of the clock, the pointer and music, leaving out what variables read.
std::vector<Source> sourcesOf(const Document& document);
// Whether they or its variables read any.
bool isAnimated(const Document& document);
// Of every keys(...) that follows the clock. They rise.
std::vector<double> keyTimesOf(const Document& document);

}  // namespace kiln::scene
