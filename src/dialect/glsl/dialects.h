#pragma once

#include "core/source_file.h"
#include "dialect/glsl/host.h"
#include "dialect/load.h"

// Each way that hosts call a shader, as a Program.
namespace kiln::glsl {

// A `main` with its own uniforms.
Program loadMainShader(const SourceFile& source, const LoadOptions& options, const Host& host);
// A `mainImage`, with other files wired to it by @channel.
Program loadShadertoy(const SourceFile& source, const LoadOptions& options, const Host& host = hostNamed("shadertoy"));
Program loadShadertoyExport(const SourceFile& source, const LoadOptions& options);
Program loadTransition(const SourceFile& source, const LoadOptions& options, const Host& host);
Program loadIsf(const SourceFile& source, const LoadOptions& options, const Host& host);

}  // namespace kiln::glsl
