// glslang has no limits of its own on time, memory or nesting, so it runs in a worker process, which has.
#pragma once

#include <string>

#include "core/worker.h"

namespace kiln {

inline constexpr int glslVersion = 450;

// Every program that compiles shaders calls this first in main(). In a worker it never returns.
void serveGlslangIfWorker(int argumentCount, const char* const* arguments);

enum class GlslangTask { CompileFragment, CompileKernel, CompileKernelWithLibrary, CheckWebGl };

struct GlslangResult {
    bool succeeded = false;
    // The SPIR-V, or else the log.
    std::string body;
};

// If it takes more than `cpuSeconds`, or too much memory, the error is `whenStopped`.
GlslangResult runGlslang(GlslangTask task, const std::string& text, int cpuSeconds, const std::string& whenStopped);

}  // namespace kiln
