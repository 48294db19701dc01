#include "program/compile.h"

#include <cstring>
#include <spirv-tools/optimizer.hpp>

#include "program/glslang_log.h"
#include "program/glslang_worker.h"
#include "program/spirv/reflect.h"
#include "program/spirv/size_limits.h"

namespace kiln {
namespace {

GlslangResult runCompiler(GlslangTask task, const std::string& text) {
    constexpr int cpuSeconds = 20;
    return runGlslang(task, text, cpuSeconds,
                      "the GLSL compiler ran out of time or memory, and was stopped: the shader is too large or nests "
                      "too deeply");
}

Spirv compile(const GlslText& glsl, GlslangTask task) {
    const auto [succeeded, body] = runCompiler(task, glsl.text());
    if (!succeeded) {
        const GlslText apart = glsl.withTokensApart();
        throw compileError(apart.text() == glsl.text() ? body : runCompiler(task, apart.text()).body, apart);
    }
    Spirv words(body.size() / sizeof(uint32_t));
    std::memcpy(words.data(), body.data(), body.size());
    return words;
}

// The passes of an ISF file share one text, in which each reaches only some of the textures.
Spirv withoutDeadCode(const Spirv& words) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass())
        .RegisterPass(spvtools::CreateDeadVariableEliminationPass());
    spvtools::OptimizerOptions options;
    // Bindings come later.
    options.set_run_validator(false);
    Spirv pruned;
    return optimizer.Run(words.data(), words.size(), &pruned, options) ? pruned : words;
}

Pass compileAndReflect(std::string name, GlslText glsl, GlslangTask task, bool dropsUnused = false) {
    spirv::Module module(compile(glsl, task));
    spirv::checkSizeLimits(module);
    if (dropsUnused || spirv::textureCountOf(module) > spirv::maxTextures)
        module = spirv::Module(withoutDeadCode(module.words()));
    if (const size_t count = spirv::textureCountOf(module); count > spirv::maxTextures) {
        failAt({glsl.firstFileName()}, "the pass '{}' reads {} textures, and the limit is {}", name, count,
               spirv::maxTextures);
    }
    Pass pass{.name = std::move(name), .glsl = std::move(glsl)};
    spirv::reflectPass(module, pass);
    pass.spirv = module.words();
    return pass;
}

}  // namespace

Pass compilePass(std::string name, GlslText glsl, bool dropsUnused) {
    return compileAndReflect(std::move(name), std::move(glsl), GlslangTask::CompileFragment, dropsUnused);
}

Pass compileComputePass(std::string name, GlslText glsl, const Grid& grid) {
    Pass pass = compileAndReflect(std::move(name), std::move(glsl), GlslangTask::CompileKernel);
    pass.grid = grid;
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

Spirv compileKernel(const GlslText& glsl, bool hasLibrary) {
    return compile(glsl, hasLibrary ? GlslangTask::CompileKernelWithLibrary : GlslangTask::CompileKernel);
}

}  // namespace kiln
