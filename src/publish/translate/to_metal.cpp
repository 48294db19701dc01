#include <algorithm>
#include <bit>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/glsl/program_builder.h"
#include "dialect/glsl/unit.h"
#include "dialect/outline.h"
#include "program/compile.h"
#include "publish/embedded.h"
#include "publish/translate/animated_params.h"
#include "publish/translate/cross.h"
#include "publish/translate/rehost.h"
#include "publish/translate/translate.h"
#include "render/source_values.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// Kiln would take a fragment function's `mouse` to rest in the middle.
constexpr const char* restingMouse = "// @param mouse 0,0 The pointer, in pixels from the bottom left\n";

// The name between the quotes or the angle brackets, if the line is an #include.
std::optional<fs::path> includedName(std::string_view line) {
    const size_t open = line.find_first_of("\"<");
    if (open == std::string_view::npos || replaceAll(trim(line.substr(0, open)), " ", "") != "#include")
        return std::nullopt;
    const std::string_view rest = line.substr(open + 1);
    return rest.substr(0, rest.find_first_of("\">"));
}

std::vector<Definition> outlineAmong(const SourceFile& source, const std::vector<fs::path>& files,
                                     const std::vector<std::string>& defines) {
    LoadOptions options{.dialect = "metal", .defines = defines};
    for (const fs::path& file : files) options.includeFolders.push_back(fs::absolute(file).parent_path());
    return outlineOf(source, options);
}

// Joins the files that a program was read from into one text. Each goes in once, in place of its #include.
class Inliner {
public:
    explicit Inliner(const std::vector<fs::path>& files) : files_(files) {}

    std::string wholeText(const std::vector<std::string>& defines) {
        std::string text = textOf(files_[0]);
        // The other Metal files define what a header only declares, but for stages, which were merely searched.
        for (const fs::path& file : files_) {
            if (extensionOf(file) != ".metal" || done_.contains(file)) continue;
            const std::vector<Definition> definitions = outlineAmong(readSource(file), files_, defines);
            if (!findNamed(definitions, "shade")) text += textOf(file);
        }
        return text;
    }

private:
    // Beside the file that names it, or else in a folder that was named with -I.
    const fs::path* find(const fs::path& name, const fs::path& from) const {
        const auto beside = std::ranges::find_if(files_, [&](const fs::path& file) {
            std::error_code isAbsent;
            return fs::equivalent(file, from.parent_path() / name, isAbsent);
        });
        if (beside != files_.end()) return &*beside;
        const std::string ending = (fs::path("/") / name).lexically_normal();
        const auto elsewhere =
            std::ranges::find_if(files_, [&](const fs::path& file) { return ("/" + file.string()).ends_with(ending); });
        return elsewhere == files_.end() ? nullptr : &*elsewhere;
    }

    std::string textOf(const fs::path& file) {
        if (!done_.insert(file).second) return "";
        const std::string source = readSource(file).text;
        std::string text;
        for (const std::string_view line : split(source, '\n')) {
            const std::optional<fs::path> name = includedName(line);
            if (const fs::path* included = name ? find(*name, file) : nullptr) {
                text += textOf(*included);
            } else if (trim(line) != "#pragma once") {
                text.append(line).push_back('\n');
            }
        }
        return text;
    }

    const std::vector<fs::path>& files_;
    std::set<fs::path> done_;
};

// Which of Uniforms and Params the function takes, in its order.
std::string hostArgumentsOf(const std::vector<Definition>& definitions, std::string_view function) {
    std::string arguments;
    for (const Definition& each : definitions) {
        if (each.parameterTypes.empty() || each.name != function || arguments.find('p') != std::string::npos) continue;
        arguments.clear();
        for (const std::string& type : each.parameterTypes) {
            if (type == "Uniforms") arguments += ", u";
            if (type == "Params") arguments += ", p";
        }
    }
    return arguments;
}

// Those with an @param line, in the order of those lines, which is their order in Params.
std::vector<Parameter> declaredParameters(const Program& program) {
    std::vector<Parameter> parameters = program.parameters;
    std::ranges::sort(parameters, {}, [](const Parameter& each) { return std::pair(each.location.line, each.name); });
    std::erase_if(parameters, [](const Parameter& each) { return each.location.line == 0; });
    return parameters;
}

std::string paramsStructure(const std::vector<Parameter>& parameters) {
    std::string text = "struct Params {\n";
    for (const Parameter& parameter : parameters) {
        ValueType element = parameter.type;
        const int length = std::exchange(element.arrayLength, 0);
        text += fmt::format("    {} {}{};\n", typeName(element), parameter.name,
                            length > 0 ? fmt::format("[{}]", length) : "");
    }
    return text + (parameters.empty() ? "    float unused;\n};\n\n" : "};\n\n");
}

std::string wrapEpisode(const Program& program, const std::vector<std::string>& defines) {
    const std::string whole = Inliner(program.files).wholeText(defines);
    const std::vector<Definition> definitions =
        outlineAmong({program.files[0], program.files[0].string(), whole}, program.files, defines);
    const bool isAnimated = hasAnimations(program);
    const std::string source = isAnimated ? withParamsInThreadMemory(whole) : whole;

    std::string text(embedded::standalone_head_metal);
    for (const std::string& define : defines) {
        const size_t equals = define.find('=');
        text += fmt::format("#define {} {}\n", define.substr(0, equals),
                            equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    const auto readsMouse = [](const Definition& each) { return each.uses.contains("mouse"); };
    if (std::ranges::any_of(definitions, readsMouse) && !findNamed(program.parameters, "mouse")) text += restingMouse;
    if (!findNamed(definitions, "Uniforms")) text += embedded::standalone_uniforms_metal;
    if (!findNamed(definitions, "Params")) text += paramsStructure(declaredParameters(program));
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
    if (program.passes.size() > 1) {
        fail("this shader has {} passes, and one fragment function holds only one; --to html takes it",
             program.passes.size());
    }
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

std::string translateToMetal(const Program& program, const std::vector<std::string>& defines) {
    if (!program.isSelfContainedEpisode) return crossCompiledMetal(program);
    const SourceFile source = readSource(program.files[0]);
    const bool isStandalone = source.text.find("rk_fragment") != std::string::npos;
    return isStandalone ? source.text : wrapEpisode(program, defines);
}

}  // namespace kiln
