#pragma once

#include "dialect/glsl/host.h"
#include "dialect/load.h"

namespace kiln::glsl {

struct Recognition {
    const Host* host = nullptr;
    // Such as "it has the function mainImage".
    std::string reason;
    // Where another host would fit too, and draw something else.
    std::optional<Diagnostic> doubt;
};

// The host that --dialect names, or else the first whose sign the file shows. Plain WebGL if it shows none, as when it
// does not parse.
Recognition recogniseHost(const SourceFile& source, const LoadOptions& options);

}  // namespace kiln::glsl
