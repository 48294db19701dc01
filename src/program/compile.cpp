#include "program/compile.h"

#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>

#include "program/glslang_log.h"
#include "program/glslang_process.h"
#include "program/spirv/reflect.h"
#include "program/spirv/size_limits.h"

namespace kiln {
namespace {

constexpr int cpuSeconds = 20;
constexpr const char* tooLarge = "the shader is too large or nests too deeply for the GLSL compiler";

GlslangResult compileHere(const std::string& text, EShLanguage stage) {
    glslang::TShader shader(stage);
    const char* characters = text.c_str();
    configure(shader, &characters);
    if (!shader.parse(GetDefaultResources(), glslVersion, false, glslRules)) return {false, shader.getInfoLog()};

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(glslRules)) return {false, program.getInfoLog()};

    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    Spirv words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words, &options);
    return {true, std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t))};
}

Spirv compile(const GlslText& glsl, EShLanguage stage) {
    const auto [succeeded, body] = runGlslang([&] { return compileHere(glsl.text(), stage); }, cpuSeconds, tooLarge);
    if (!succeeded) throw compileError(body, glsl);
    Spirv words(body.size() / sizeof(uint32_t));
    std::memcpy(words.data(), body.data(), body.size());
    return words;
}

}  // namespace

Pass compilePass(std::string name, GlslText glsl) {
    spirv::Module module(compile(glsl, EShLangFragment));
    spirv::checkSizeLimits(module);
    Pass pass{.name = std::move(name), .glsl = std::move(glsl)};
    spirv::reflectPass(module, pass);
    pass.spirv = module.words();
    return pass;
}

Spirv compileFragment(const GlslText& glsl) {
    return compile(glsl, EShLangFragment);
}

std::string webGlFault(const std::string& glsl) {
    const auto check = [&]() -> GlslangResult {
        glslang::TShader shader(EShLangFragment);
        const char* characters = glsl.c_str();
        shader.setStrings(&characters, 1);
        const bool isValid = shader.parse(GetDefaultResources(), 300, false, EShMsgDefault);
        return {isValid, shader.getInfoLog()};
    };
    const auto [isValid, log] = runGlslang(check, cpuSeconds, tooLarge);
    if (isValid) return "";
    const size_t first = log.find("ERROR");
    return first == std::string::npos ? log : log.substr(first, log.find('\n', first) - first);
}

Spirv compileKernel(const GlslText& glsl) {
    return compile(glsl, EShLangCompute);
}

}  // namespace kiln
