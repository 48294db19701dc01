#include "dialect/glsl/dialects.h"
#include "dialect/glsl/main_pass.h"
#include "dialect/glsl/viewer_passes.h"

namespace kiln::glsl {

Program loadMainShader(const SourceFile& source, const LoadOptions& options, const Host& host) {
    ProgramBuilder builder(source, options, host);
    const auto file = std::make_shared<const SourceFile>(source);
    if (addViewerPasses(builder, file)) return builder.finish();
    const Unit unit = readMain(builder, file);
    Pass pass = builder.compile("main", unit, wrapMain(builder, unit));
    pass.readsPixelPosition = host.countsPixels || unit.mentions("gl_FragCoord");
    wireSamplers(builder, pass);
    builder.program().passes.push_back(std::move(pass));
    return builder.finish();
}

}  // namespace kiln::glsl
