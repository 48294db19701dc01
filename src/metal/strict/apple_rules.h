#pragma once

#include "metal/library.h"

namespace kiln::metal {

// The rules of Apple's compiler and of SwiftUI that Kiln does not itself need. With host lines, the file is an episode,
// whose host includes the headers and passes its arguments in `constant`. Throws as Library's constructor does.
std::vector<Diagnostic> checkAppleRules(const SourceFile& source, ParseOptions options);

}  // namespace kiln::metal
