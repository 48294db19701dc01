#pragma once

#include "core/source_file.h"
#include "dialect/load.h"

// Each kind of GLSL file, as a Program.
namespace kiln::glsl {

// A `main` with its own uniforms: WebGL, three.js and glslViewer.
Program loadWebGl(const SourceFile& source, const LoadOptions& options);
// A `mainImage`, with other files wired to it by @channel.
Program loadShadertoy(const SourceFile& source, const LoadOptions& options);
Program loadShadertoyExport(const SourceFile& source, const LoadOptions& options);
Program loadTransition(const SourceFile& source, const LoadOptions& options);
Program loadIsf(const SourceFile& source, const LoadOptions& options);

}  // namespace kiln::glsl
