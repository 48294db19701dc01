#include <algorithm>
#include <bit>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/glsl/program_builder.h"
#include "dialect/glsl/unit.h"
#include "dialect/metal/xcode_check.h"
#include "program/compile.h"
#include "publish/embedded.h"
#include "publish/port/ports.h"
#include "publish/translate/animated_params.h"
#include "publish/translate/cross.h"
#include "publish/translate/episode_source.h"
#include "publish/translate/rehost.h"
#include "publish/translate/translate.h"
#include "render/source_values.h"

namespace kiln {

namespace {

std::string wrapEpisode(const Program& program, const std::vector<std::string>& defines) {
    const auto [macros, structures, whole, definitions] = episodeSourceOf(program, defines);
    const bool isAnimated = hasAnimations(program);
    const std::string source = isAnimated ? withParamsInThreadMemory(whole) : whole;

    std::string text = std::string(embedded::standalone_head_metal) + macros;
    const auto readsMouse = [](const Definition& each) { return each.uses.contains("mouse"); };
    if (std::ranges::any_of(definitions, readsMouse) && !findNamed(program.parameters, "mouse")) text += restingMouse;
    text += structures;
    text += source.substr(0, source.find_last_not_of('\n') + 1) + "\n";
    if (isAnimated) text += animateFunction(program);
    text += embedded::standalone_vertex_metal;
    const auto calling = [&](std::string_view wrapper, std::string_view function, const char* uniforms) {
        const std::string params = isAnimated ? fmt::format(", rk_animate(p, {})", uniforms) : ", p";
        return replaceAll(wrapper, "ARGUMENTS", replaceAll(hostArgumentsOf(definitions, function), ", p", params));
    };
    text += calling(embedded::standalone_fragment_metal, "shade", "u");
    if (program.sound)
        text += calling(embedded::standalone_sound_metal, "sound", "Uniforms{float2(1920.0, 1080.0), time}");
    return text;
}

// Scalars and vectors go into Params. Anything larger keeps the value that it has.
std::string paramsBlock(const Program& program, RehostOptions& options, std::string& comments) {
    std::string members;
    for (const Parameter& parameter : program.parameters) {
        ValueType type = parameter.type;
        if (type.components() != type.rows || !isIdentifier(parameter.name)) continue;
        if (!hasSlider(parameter)) continue;
        if (type.scalar == Scalar::Bool) type.scalar = Scalar::Uint;
        const std::string name = glsl::compiledNameOf(parameter.name);
        members += fmt::format("{} {};\n", glsl::glslName(type), name);
        options.supplied[parameter.name] = "host_p." + name;
        const std::string range =
            parameter.range ? fmt::format(" {} {}", parameter.range->min, parameter.range->max) : "";
        comments += fmt::format("// @param {} {}{} {}\n", name, formatSetting(parameter.value), range,
                                parameter.range ? replaceAll(printable(parameter.description), "\\", "/") : "");
    }
    return members.empty() ? "" : fmt::format("layout(binding = 1) uniform Params {{\n{}}} host_p;\n", members);
}

std::string crossCompiledMetal(const Program& program) {
    const Pass& pass = program.passes[0];
    RehostOptions options{.renamings = {{"Uniforms", "MyUniforms"}, {"Params", "MyParams"}}};
    std::string comments;
    std::string before = std::string(embedded::metal_host_before_glsl) + paramsBlock(program, options, comments);
    if (!findNamed(program.parameters, "mouse")) comments += restingMouse;

    std::vector<TextureUse> textures = pass.textures;
    for (size_t number = 0; number < textures.size(); ++number) {
        TextureUse& use = textures[number];
        use.slot = static_cast<uint32_t>(2 + number);
        const std::string name = options.textures[use.name] = fmt::format("host_picture{}", number);
        before += fmt::format("layout(binding = {}) uniform {} {};\n", use.slot, samplerTypeOf(use.shape), name);
        if (isIdentifier(use.source)) use.name = use.source;
    }
    // Only SwiftUI premultiplies, and its pictures need no flip.
    const bool isPremultiplied = program.alpha == Alpha::Premultiplied;
    if (isPremultiplied || std::ranges::any_of(textures, &TextureUse::bottomRowFirst)) {
        before += isPremultiplied ? embedded::metal_host_premultiplies_glsl : embedded::metal_host_flips_glsl;
        for (const std::string name : {"texture", "textureLod", "textureGrad", "texelFetch"}) {
            options.renamings[name] = "host_" + name;
        }
    }
    const Rehosted code = rehost(program, pass, options);
    std::string color = isPremultiplied ? "host_straight(" + code.output + ")" : code.output;
    if (program.alpha == Alpha::Ignored) color = "vec4(" + color + ".rgb, 1.0)";
    GlslText glsl;
    glsl.append(before + code.definitions +
                replaceAll(replaceAll(embedded::metal_host_after_glsl, "COLOR", color), "SETUP", code.setup));
    return fmt::format("{}{}\n{}{}", embedded::standalone_head_metal, comments,
                       crossToMetal(compileFragment(glsl), textures), embedded::standalone_vertex_metal);
}

}  // namespace

// Metal aligns a float2 to two floats, and gives a float3 the room of four.
std::string paramsAsFloats(const Program& program) {
    std::vector<std::string> floats;
    size_t widest = 1;
    // The wrapper adds the animations. A default that follows a source has its value of time 0.
    Program unanimated{.stages = program.stages, .parameters = program.parameters};
    for (Parameter& parameter : unanimated.parameters) parameter.animation.reset();
    const Moment start{.size = {1920, 1080}};
    ParameterValues values = valuesAt(unanimated, start);
    for (const Parameter& parameter : declaredParameters(program)) {
        const size_t width = std::bit_ceil(static_cast<size_t>(parameter.type.rows));
        widest = std::max(widest, width);
        floats.resize(divideRoundingUp(floats.size(), width) * width, "0");
        const size_t end = floats.size() + width * std::max(parameter.type.arrayLength, 1);
        for (const double number : values.of(parameter.name))
            floats.push_back(fmt::format("{}", static_cast<float>(number)));
        floats.resize(end, "0");
    }
    floats.resize(divideRoundingUp(std::max<size_t>(floats.size(), 1), widest) * widest, "0");
    return join(floats, ", ");
}

std::string standaloneEpisodeOf(const Program& program, const std::vector<std::string>& defines) {
    const SourceFile source = readSource(program.files[0]);
    const bool isStandalone = source.text.find("rk_fragment") != std::string::npos;
    return isStandalone ? source.text : wrapEpisode(program, defines);
}

std::string translateToMetal(const Artwork& artwork, const Reporter& report) {
    const port::LoadedShader shader = port::loadForPort(artwork, report);
    const Program& program = shader.program;
    if (program.isSelfContainedEpisode) return standaloneEpisodeOf(program, artwork.options().load.defines);
    if (program.passes.size() > 1) {
        fail("this shader has {} passes, and one fragment function holds only one; --to html takes it",
             program.passes.size());
    }
    try {
        const SourceFile ported{"translation.metal", "the translation", port::fragmentFunctionOf(shader)};
        if (std::vector<Diagnostic> findings = xcodeFindings(ported, {}); !findings.empty())
            throw Error(std::move(findings));
        return ported.text;
    } catch (const Error& error) {
        const Diagnostic& cause = error.diagnostics().front();
        report({Severity::Note, cause.message + "; so the Metal is made from SPIR-V, and is harder to read",
                cause.location});
        return crossCompiledMetal(program);
    }
}

}  // namespace kiln
