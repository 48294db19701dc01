#pragma once

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <functional>
#include <future>
#include <string>

namespace kiln {

inline constexpr int glslVersion = 450;
inline constexpr auto glslRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

// `*text` must outlive the shader.
void configure(glslang::TShader& shader, const char* const* text);

struct GlslangResult {
    bool succeeded = false;
    // The output, or else the log.
    std::string body;
};

// The first run spends most of its time on tables of built-ins. This builds them beside other work.
[[nodiscard]] std::future<void> warmUpGlslang();

// glslang has no limits of its own on macros or nesting, so it works in a process that has.
GlslangResult runGlslang(const std::function<GlslangResult()>& work, int cpuSeconds, const std::string& whenStopped);

}  // namespace kiln
