#include "dialect/glsl/main_pass.h"

#include <algorithm>

#include "core/text.h"

namespace kiln::glsl {
namespace {

// What the vertex shader of a rectangle over the whole frame would give it. Nothing if the name does not say.
std::optional<HostVarying> varyingByName(const Declaration& varying) {
    const std::string name = replaceAll(replaceAll(lowerCase(varying.name), "normalized", ""), "normalised", "");
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (has("norm") && varying.type != "vec2")
        return HostVarying{{}, "vec4(0.0, 0.0, 1.0, 0.0)", "the normal (0, 0, 1)"};
    if (has("col")) return HostVarying{{}, "vec4(1.0)", "white"};
    if (has("pos")) return HostVarying{{}, "vec4(kiln_uv * 2.0 - 1.0, 0.0, 1.0)", "-1 to 1 from the bottom left"};
    if (varying.type != "vec2" && !has("uv") && !has("coord")) return std::nullopt;
    return HostVarying{{}, "vec4(kiln_uv, 0.0, 1.0)", "0 to 1 from the bottom left"};
}

std::string setVarying(ProgramBuilder& builder, const Declaration& varying) {
    const HostVarying* hosted = findNamed(builder.host().varyings, varying.name);
    const std::optional<HostVarying> value = hosted ? *hosted : varyingByName(varying);
    const std::string type = "varying " + varying.type;
    if (!value || !varying.arrayLength.empty() || (!varying.type.starts_with("vec") && varying.type != "float")) {
        builder.warnOnce(fmt::format("'{}' is zero, since no vertex shader runs", varying.name),
                         varying.place.locate());
        builder.explain({varying.name, type, "0", "no vertex shader runs"});
        return "";
    }
    builder.explain({varying.name, type, value->words, hosted ? "from the host" : "by its name"});
    return fmt::format("    {} = {}({});\n", varying.compiledName, varying.type, value->code);
}

// Each as a vec4. What the host must declare for them is added to `before`.
std::vector<std::string> outputsOf(const Unit& unit, const Host& host, std::string& before) {
    if (unit.mentions("gl_FragData")) {
        before += "vec4 kiln_FragData[8];\n";
        return {"kiln_FragData[0]", "kiln_FragData[1]"};
    }
    std::vector<std::string> outputs;
    for (const std::string& name : host.outputs) {
        if (!unit.needs(name)) continue;
        before += fmt::format("vec4 {};\n", name);
        outputs.push_back(name);
    }
    for (const Declaration& out : unit.declarations()) {
        if (out.storage != Storage::Out) continue;
        outputs.push_back(fmt::format("vec4({}{})", out.compiledName, out.type == "vec3" ? ", 1.0" : ""));
    }
    if (!outputs.empty() && !unit.mentions("gl_FragColor")) return outputs;
    before += "vec4 kiln_FragColor;\n";
    return {"kiln_FragColor"};
}

}  // namespace

Unit readMain(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file,
              const std::vector<std::string>& defines) {
    Unit unit = builder.read({file}, defines);
    if (!unit.find("main")) {
        failAt({file->name},
               "there is no entry point: expected `main`, Shadertoy's `mainImage` or a gl-transitions `transition`");
    }
    const Tokens& tokens = unit.tree().tokens;
    if (const auto position = std::ranges::find(tokens, "gl_Position", &Token::text); position != tokens.end())
        failAt(position->locate(), "this is a vertex shader, since it sets gl_Position; give Kiln the fragment shader");
    return unit;
}

Wrapper wrapMain(ProgramBuilder& builder, const Unit& unit, size_t output, std::string_view ending) {
    Wrapper wrapper{.after = "void main() {\n    vec2 kiln_uv = gl_FragCoord.xy / kiln_size;\n",
                    .uniforms = {sizeUniform()}};
    const std::vector<std::string> outputs = outputsOf(unit, builder.host(), wrapper.before);
    for (const Declaration& declaration : unit.declarations()) {
        if (declaration.isVarying()) wrapper.after += setVarying(builder, declaration);
    }
    wrapper.after += fmt::format("    kiln_main();\n    kiln_output = {};\n{}}}\n",
                                 output < outputs.size() ? outputs[output] : "vec4(0.0)", ending);
    return wrapper;
}

void wireSamplers(ProgramBuilder& builder, Pass& pass) {
    Program& program = builder.program();
    for (TextureUse& use : pass.textures) {
        if (use.from != TextureUse::From::Nothing) continue;
        const std::string name = withWrittenNames(use.name);
        const HostTexture& hosted = builder.host().texture(name);
        use.sampler = hosted.use.sampler;
        if (findNamed(program.resources, name)) {
            use.from = TextureUse::From::Pass;
            use.source = name;
            continue;
        }
        use.bottomRowFirst = (hosted.use.bottomRowFirst || hosted.previousOutput) && use.shape == TextureShape::Flat;
        use.premultiply = hosted.use.premultiply;
        use.decodeSrgb = hosted.use.decodeSrgb;
        Input input = hosted.previousOutput ? builder.host().texture("*").input : hosted.input;
        input.name = name;
        const bool isCard = input.standIn == StandIn::FirstCard;
        if (isCard && !program.inputs.empty()) input.standIn = StandIn::SecondCard;
        const auto listens = [](const Input& other) { return other.standIn == StandIn::Music; };
        input.standInNotice = listens(input)
                                  ? "the spectrum is that of stand-in music; give it a track with --audio FILE"
                                  : fmt::format("'{0}' shows a {1}; give it a picture with --input {0}=PATH", name,
                                                isCard ? "test card" : "stand-in");
        if (listens(input) && std::ranges::any_of(program.inputs, listens)) input.standInNotice.clear();
        builder.wire(use, input);
    }
}

}  // namespace kiln::glsl
