// The steps that every use of Clang here begins with.
#pragma once

#include "metal/library.h"

namespace clang {
class CompilerInstance;
class Preprocessor;
}  // namespace clang

namespace kiln::metal {

inline constexpr const char* hostFile = "/<kiln>/host.metal";
// Address space only, until deeply nested source touches it.
inline constexpr unsigned parserStackBytes = 1U << 30;

// Makes Clang read C++ as Metal. The compiler has its diagnostics already.
void configureForMetal(clang::CompilerInstance& compiler, bool withAddressSpaces);
void searchIn(clang::CompilerInstance& compiler, const std::vector<std::filesystem::path>& folders);
// The prelude and the host's lines are included ahead of the source.
void supplyFiles(clang::CompilerInstance& compiler, const SourceFile& source, const ParseOptions& options);
clang::Preprocessor& startPreprocessor(clang::CompilerInstance& compiler, const SourceFile& source);

// Parsing the prelude takes longer than parsing most shaders. So a process that goes on compiling, as `live` does,
// precompiles it once, and this then makes the compiler load that. It comes between the ASTContext and the Sema.
void usePrecompiledPrelude(clang::CompilerInstance& compiler);

}  // namespace kiln::metal
