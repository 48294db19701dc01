#include "program/glslang_process.h"

#include <mutex>

#include "core/process.h"

namespace kiln {
namespace {

// Builds the tables of built-ins once, for every later process to inherit.
void prepare() {
    glslang::InitializeProcess();
    glslang::TShader shader(EShLangFragment);
    const std::string empty = "#version " + std::to_string(glslVersion);
    const char* characters = empty.c_str();
    configure(shader, &characters);
    shader.parse(GetDefaultResources(), glslVersion, false, glslRules);
}

void prepareOnce() {
    static std::once_flag once;
    std::call_once(once, prepare);
}

}  // namespace

std::future<void> warmUpGlslang() {
    return std::async(std::launch::async, prepareOnce);
}

void configure(glslang::TShader& shader, const char* const* text) {
    shader.setStrings(text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setEnvInputVulkanRulesRelaxed();
    // min, max and clamp return the operand that is not NaN, as in Metal and on most GPUs.
    shader.setNanMinMaxClamp(true);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
}

GlslangResult runGlslang(const std::function<GlslangResult()>& work, int cpuSeconds, const std::string& whenStopped) {
    prepareOnce();
    const auto encoded = [&] {
        const GlslangResult result = work();
        return (result.succeeded ? '+' : '-') + result.body;
    };
    const std::string reply = runIsolated(encoded, cpuSeconds, whenStopped);
    return {reply.front() == '+', reply.substr(1)};
}

}  // namespace kiln
