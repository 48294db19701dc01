#pragma once

#include "studio/editor/fields.h"
#include "studio/editor/session.h"

namespace kiln::editor {

// Fields for the expressions of the active node, and for the scene's variables. Each returns an edit, which fails if
// what was typed is wrong.
using FormulaEdit = std::function<void(Session&)>;

FormulaEdit drawNodeFormulas(const Session& session);
FormulaEdit drawVariables(const Session& session);

// Gives a field the expression that was typed into it, or takes its old one away.
void applyTyped(Session& session, const fields::Typed& typed);

}  // namespace kiln::editor
