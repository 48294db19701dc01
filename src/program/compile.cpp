#include "program/compile.h"

#include <cstring>

#include "program/glslang_log.h"
#include "program/glslang_worker.h"
#include "program/spirv/reflect.h"
#include "program/spirv/size_limits.h"

namespace kiln {
namespace {

GlslangResult runCompiler(GlslangTask task, const std::string& text) {
    constexpr int cpuSeconds = 20;
    return runGlslang(task, text, cpuSeconds, "the shader is too large or nests too deeply for the GLSL compiler");
}

Spirv compile(const GlslText& glsl, GlslangTask task) {
    const auto [succeeded, body] = runCompiler(task, glsl.text());
    if (!succeeded) throw compileError(body, glsl);
    Spirv words(body.size() / sizeof(uint32_t));
    std::memcpy(words.data(), body.data(), body.size());
    return words;
}

}  // namespace

Pass compilePass(std::string name, GlslText glsl) {
    spirv::Module module(compile(glsl, GlslangTask::CompileFragment));
    spirv::checkSizeLimits(module);
    Pass pass{.name = std::move(name), .glsl = std::move(glsl)};
    spirv::reflectPass(module, pass);
    pass.spirv = module.words();
    return pass;
}

Spirv compileFragment(const GlslText& glsl) {
    return compile(glsl, GlslangTask::CompileFragment);
}

std::string webGlFault(const std::string& glsl) {
    const auto [isValid, log] = runCompiler(GlslangTask::CheckWebGl, glsl);
    if (isValid) return "";
    const size_t first = log.find("ERROR");
    return first == std::string::npos ? log : log.substr(first, log.find('\n', first) - first);
}

Spirv compileKernel(const GlslText& glsl) {
    return compile(glsl, GlslangTask::CompileKernel);
}

}  // namespace kiln
