#include "program/compile.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
#include <mutex>

#include "core/process.h"
#include "program/glslang_log.h"
#include "program/spirv/reflect.h"

namespace kiln {
namespace {

constexpr int glslVersion = 450;
constexpr auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

// What comes back from the compiler's process begins with one of these.
constexpr char succeeded = '+';
constexpr char failed = '-';

std::string compileHere(const std::string& text, EShLanguage stage) {
    glslang::TShader shader(stage);
    const char* characters = text.c_str();
    shader.setStrings(&characters, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setEnvInputVulkanRulesRelaxed();
    // min, max and clamp return the operand that is not NaN, as in Metal and on most GPUs.
    shader.setNanMinMaxClamp(true);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    if (!shader.parse(GetDefaultResources(), glslVersion, false, rules))
        return failed + std::string(shader.getInfoLog());

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) return failed + std::string(program.getInfoLog());

    glslang::SpvOptions options;
    options.generateDebugInfo = stage == EShLangFragment;
    Spirv words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words, &options);
    return succeeded + std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
}

// Builds glslang's tables of built-ins once, for every later process to inherit.
void prepareCompiler() {
    static std::once_flag once;
    std::call_once(once, [] {
        glslang::InitializeProcess();
        compileHere(fmt::format("#version {}\n", glslVersion), EShLangFragment);
    });
}

Spirv compile(const GlslText& glsl, EShLanguage stage) {
    constexpr int cpuSeconds = 20;
    prepareCompiler();
    const std::string result = runIsolated([&] { return compileHere(glsl.text(), stage); }, cpuSeconds,
                                           "the shader is too large or nests too deeply for the GLSL compiler");
    const std::string_view body = std::string_view(result).substr(1);
    if (result.front() == failed) throw compileError(body, glsl);
    Spirv words(body.size() / sizeof(uint32_t));
    std::memcpy(words.data(), body.data(), body.size());
    return words;
}

}  // namespace

Pass compilePass(std::string name, GlslText glsl) {
    spirv::Module module(compile(glsl, EShLangFragment));
    Pass pass{.name = std::move(name), .glsl = std::move(glsl)};
    spirv::reflectPass(module, pass);
    pass.spirv = module.words();
    return pass;
}

Spirv compileKernel(const GlslText& glsl) {
    return compile(glsl, EShLangCompute);
}

}  // namespace kiln
