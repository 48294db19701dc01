#include "publish/translate/animated_params.h"

#include <algorithm>
#include <regex>

#include "core/text.h"
#include "publish/translate/uniform_code.h"

namespace kiln {
namespace {

std::string memberOf(const Parameter& parameter, int lane) {
    const ValueType& type = parameter.type;
    return type.components() == 1 && type.arrayLength == 0 ? parameter.name
                                                           : fmt::format("{}[{}]", parameter.name, lane);
}

// Shadertoy's names, in which sources are printed, as the members of Uniforms.
std::string inTermsOfUniforms(std::string code) {
    static const std::vector<std::pair<const char*, const char*>> names = {
        {"iResolution", "u.resolution"},
        {"iTimeDelta", "u.timeDelta"},
        {"iTime", "u.time"},
        {"iMouse", "u.mouse.xyxy"},
        {"iFrameRate", "(1.0 / u.timeDelta)"},
        {"iFrame", "u.frame"},
        {"iDate", "float4(2026.0, 0.0, 1.0, 36000.0 + u.time)"}};
    for (const auto& [from, to] : names) code = replaceAll(code, from, to);
    return code;
}

}  // namespace

bool hasAnimations(const Program& program) {
    return std::ranges::any_of(program.parameters, [](const Parameter& each) { return each.animation != nullptr; });
}

std::string withParamsInThreadMemory(const std::string& source) {
    static const std::regex reference(R"(\b(const\s+)?constant(\s+const)?\s+Params\b)");
    static const std::regex directive(R"((//[ \t]*)@(animate|music|midi|taps|titles)\b)");
    return std::regex_replace(std::regex_replace(source, reference, "const thread Params"), directive, "$1$2:");
}

std::string animateFunction(const Program& program) {
    const auto source = [&](const Source& read, int lane) {
        return inTermsOfUniforms(sourceCode(program, program.passes.back(), read, lane));
    };
    const auto slider = [](const Parameter& parameter, int lane) {
        return fmt::format("float(p.{})", memberOf(parameter, lane));
    };
    ParameterCode code(program.parameters, CodeLanguage::Metal,
                       {.source = source, .parameters = "Params p, Uniforms u", .arguments = "p, u"}, slider, "rk_");
    std::string body;
    for (const Parameter& parameter : program.parameters) {
        if (!parameter.animation || parameter.name.starts_with('@') || parameter.name.ends_with(')')) continue;
        const std::vector<std::string> lanes = code.of(parameter);
        const bool isWhole = parameter.type.scalar != Scalar::Float;
        for (int lane = 0; lane < std::ssize(lanes); ++lane)
            body += fmt::format("    animated.{} = {};\n", memberOf(parameter, lane),
                                isWhole ? "floor(" + lanes[lane] + ")" : lanes[lane]);
    }
    return fmt::format(
        "\n{}// The parameters at this moment.\nParams rk_animate(Params p, Uniforms u) {{\n    Params animated = "
        "p;\n{}    return animated;\n}}\n",
        code.definitions(), body);
}

}  // namespace kiln
