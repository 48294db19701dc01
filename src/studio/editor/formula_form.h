#pragma once

#include "studio/editor/session.h"

namespace kiln::editor {

// Fields for the expressions of the active node, and for the scene's variables. Each returns an edit, which fails if
// what was typed is wrong.
using FormulaEdit = std::function<void(Session&)>;

FormulaEdit drawNodeFormulas(const Session& session);
FormulaEdit drawVariables(const Session& session);

}  // namespace kiln::editor
