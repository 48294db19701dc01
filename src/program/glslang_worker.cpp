#include "program/glslang_worker.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace kiln {
namespace {

constexpr auto glslRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

// `*text` must outlive the shader.
void configureForVulkan(glslang::TShader& shader, const char* const* text) {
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

GlslangResult compileHere(const char* text, EShLanguage stage, bool keepsUncalled = false) {
    glslang::TShader shader(stage);
    configureForVulkan(shader, &text);
    if (!shader.parse(GetDefaultResources(), glslVersion, false, glslRules)) return {false, shader.getInfoLog()};

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(static_cast<EShMessages>(glslRules | (keepsUncalled ? EShMsgKeepUncalled : 0))))
        return {false, program.getInfoLog()};

    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words, &options);
    return {true, std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t))};
}

GlslangResult checkWebGlHere(const char* text) {
    glslang::TShader shader(EShLangFragment);
    shader.setStrings(&text, 1);
    const bool isValid = shader.parse(GetDefaultResources(), 300, false, EShMsgDefault);
    return {isValid, shader.getInfoLog()};
}

GlslangResult performTask(GlslangTask task, const char* text) {
    switch (task) {
        case GlslangTask::CompileFragment: return compileHere(text, EShLangFragment);
        case GlslangTask::CompileKernel: return compileHere(text, EShLangCompute);
        case GlslangTask::CompileKernelWithLibrary: return compileHere(text, EShLangCompute, true);
        case GlslangTask::CheckWebGl: break;
    }
    return checkWebGlHere(text);
}

// The first parse spends most of its time on the tables of built-ins.
void buildTablesOfBuiltIns() {
    glslang::InitializeProcess();
    compileHere(("#version " + std::to_string(glslVersion)).c_str(), EShLangFragment);
}

}  // namespace

void serveGlslangIfWorker(int argumentCount, const char* const* arguments) {
    const auto answer = [](const Message& request) -> Message {
        GlslangResult result = performTask(static_cast<GlslangTask>(std::stoi(request[0])), request[1].c_str());
        return {result.succeeded ? "succeeded" : "failed", std::move(result.body)};
    };
    serveIfWorker(argumentCount, arguments, {buildTablesOfBuiltIns, answer});
}

GlslangResult runGlslang(GlslangTask task, const std::string& text, int cpuSeconds, const std::string& whenStopped) {
    Message reply = askWorker({std::to_string(static_cast<int>(task)), text}, cpuSeconds, whenStopped);
    return {reply[0] == "succeeded", std::move(reply[1])};
}

}  // namespace kiln
