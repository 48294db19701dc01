#include "dialect/glsl/dialects.h"
#include "dialect/glsl/host_state.h"
#include "dialect/glsl/main_pass.h"
#include "dialect/glsl/viewer_passes.h"

namespace kiln::glsl {

Program loadMainShader(const SourceFile& source, const LoadOptions& options, const Host& host) {
    ProgramBuilder builder(source, options, host);
    const auto file = std::make_shared<const SourceFile>(source);
    if (!addViewerPasses(builder, file)) addPassWithState(builder, readMain(builder, file), source);
    return builder.finish();
}

}  // namespace kiln::glsl
