#pragma once

#include "dialect/load.h"
#include "language/lsp/answers.h"

namespace kiln::language {

std::unique_ptr<Answers> shaderAnswers(Document document, const LoadOptions& options);

}  // namespace kiln::language
