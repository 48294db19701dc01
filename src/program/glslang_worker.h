// glslang has no limits of its own on macros or nesting, so it runs in a worker process, which has.
#pragma once

#include <string>

#include "core/worker.h"

namespace kiln {

inline constexpr int glslVersion = 450;

// Every program that compiles shaders calls this first in main(). In a worker it never returns.
void serveGlslangIfWorker(int argumentCount, const char* const* arguments);

enum class GlslangTask { Preprocess, CompileFragment, CompileKernel, CompileKernelWithLibrary, CheckWebGl };

struct GlslangResult {
    bool succeeded = false;
    // The preprocessed text or the SPIR-V, or else the log.
    std::string body;
};

struct GlslangInclude {
    std::string name;
    // What glslang calls the including file.
    std::string from;
    // 1 for an include of the text itself.
    size_t depth = 0;
    bool isSystem = false;
};

// Returns what glslang is to call the file, and its text. With an empty name, the text says why there is no such file.
using GlslangIncluder = std::function<std::pair<std::string, std::string>(const GlslangInclude&)>;

// If it takes more than `cpuSeconds`, or too much memory, the error is `whenStopped`.
GlslangResult runGlslang(GlslangTask task, const std::string& text, int cpuSeconds, const std::string& whenStopped,
                         const GlslangIncluder& include = {});

}  // namespace kiln
