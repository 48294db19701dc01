#pragma once

#include "language/lsp/answers.h"

namespace kiln::language {

// Keys and values come from the scene's JSON Schema.
std::unique_ptr<Answers> sceneAnswers(Document document);

}  // namespace kiln::language
