// WebGL and three.js fragment shaders, and glslViewer's, which are the same with buffers: the file is compiled again
// with BUFFER_N or DOUBLE_BUFFER_N defined for each, and with POSTPROCESSING for a last pass over u_scene.

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/loose_uniforms.h"
#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {
namespace {

constexpr int maxBuffers = 16;

// The macro that chooses a pass, and the sampler that reads what it draws.
struct ViewerPass {
    std::string macro;
    std::string name;
};

std::vector<ViewerPass> findStages(const SourceFile& source) {
    const Tokens tokens = tokenize(source.text);
    const auto mentions = [&](const std::string& macro) { return std::ranges::count(tokens, macro, &Token::text) > 0; };
    std::vector<ViewerPass> stages;
    for (const ViewerPass& kind : {ViewerPass{"BUFFER_", "u_buffer"}, ViewerPass{"DOUBLE_BUFFER_", "u_doubleBuffer"}}) {
        for (int i = 0; i < maxBuffers; ++i) {
            const ViewerPass stage = {kind.macro + std::to_string(i), kind.name + std::to_string(i)};
            if (mentions(stage.macro) && mentions(stage.name)) stages.push_back(stage);
        }
    }
    const bool isProcessed = mentions("POSTPROCESSING") && mentions("u_scene");
    stages.push_back({"", isProcessed ? "u_scene" : ""});
    if (isProcessed) stages.push_back({"POSTPROCESSING", ""});
    return stages;
}

// What the vertex shader of a rectangle over the whole frame would give it, as a vec4. Empty if the name says nothing.
std::string varyingValue(const Declaration& varying) {
    const std::string name = lowerCase(varying.name);
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (!varying.arrayLength.empty() || (!varying.type.starts_with("vec") && varying.type != "float")) return "";
    if (has("norm")) return "vec4(0.0, 0.0, 1.0, 0.0)";
    if (has("col")) return "vec4(1.0)";
    if (has("pos")) return "vec4(kiln_uv * 2.0 - 1.0, 0.0, 1.0)";
    return varying.type == "vec2" || has("uv") || has("coord") ? "vec4(kiln_uv, 0.0, 1.0)" : "";
}

// Ray marchers often have a cameraPosition of their own.
bool isUsedWhereNoLocalHidesIt(const Unit& unit, const std::string& name) {
    const Tokens tokens = tokenize(unit.glsl().text());
    int depth = 0;
    // The depth of the braces that hold a local or a parameter of that name, or 0.
    int hiddenFrom = 0;
    for (size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at] == "{") ++depth;
        if (tokens[at] == "}") --depth;
        if ((tokens[at] == "}" || tokens[at] == ";") && depth < hiddenFrom) hiddenFrom = 0;
        const Token& before = tokens[at - 1];
        if (tokens[at] != name || before == "." || hiddenFrom > 0) continue;
        if (!isIdentifier(before.text) || before == "return" || before == "else") return true;
        hiddenFrom = std::max(depth, 1);
    }
    return false;
}

// What three.js declares in every fragment shader.
struct CameraUniform {
    std::string type;
    std::string name;
    Numbers value;
};

// The camera is on the z axis, where a view of 90 degrees holds the rectangle exactly.
std::vector<CameraUniform> cameraUniformsNeededBy(const Unit& unit) {
    std::vector<CameraUniform> uniforms = {{"vec3", "cameraPosition", {0, 0, 1}},
                                           {"mat4", "viewMatrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1}},
                                           {"bool", "isOrthographic", {0}}};
    std::erase_if(uniforms, [&](const CameraUniform& uniform) {
        return !unit.needs(uniform.name) || !isUsedWhereNoLocalHidesIt(unit, uniform.name);
    });
    return uniforms;
}

void placeCamera(const Unit& unit, Program& program) {
    for (const CameraUniform& uniform : cameraUniformsNeededBy(unit)) {
        Parameter* parameter = findNamed(program.parameters, uniform.name);
        if (!parameter) continue;
        if (uniform.type == "bool") parameter->type.scalar = Scalar::Bool;
        parameter->value = uniform.value;
        parameter->isUnset = false;
    }
}

Wrapper wrapperFor(const Unit& unit, std::vector<Diagnostic>& warnings) {
    Wrapper wrapper{.uniforms = {{"vec2", "kiln_size", Source{Signal::PixelSize}}}};
    std::string output = "kiln_FragColor";
    if (unit.mentions("gl_FragData")) {
        wrapper.before = "vec4 kiln_FragData[8];\n";
        output = "kiln_FragData[0]";
    } else if (const auto out = std::ranges::find(unit.declarations(), Storage::Out, &Declaration::storage);
               out != unit.declarations().end() && !unit.mentions("gl_FragColor")) {
        output = out->type == "vec3" ? fmt::format("vec4({}, 1.0)", out->compiledName)
                                     : fmt::format("vec4({})", out->compiledName);
    } else {
        wrapper.before = "vec4 kiln_FragColor;\n";
    }

    // three.js defines it in every shader that it tone-maps.
    if (unit.needs("saturate")) wrapper.before += "#define saturate(x) clamp(x, 0.0, 1.0)\n";
    for (const CameraUniform& uniform : cameraUniformsNeededBy(unit)) {
        wrapper.before += fmt::format("uniform {} {};\n", uniform.type, uniform.name);
    }

    wrapper.after = "void main() {\n    vec2 kiln_uv = gl_FragCoord.xy / kiln_size;\n";
    for (const Declaration& varying : unit.declarations()) {
        if (varying.storage != Storage::In && varying.storage != Storage::Varying) continue;
        if (const std::string value = varyingValue(varying); !value.empty()) {
            wrapper.after += fmt::format("    {} = {}({});\n", varying.compiledName, varying.type, value);
        } else {
            warnings.push_back({Severity::Warning,
                                fmt::format("'{}' is zero, since no vertex shader runs", varying.name),
                                varying.location});
        }
    }
    wrapper.after += fmt::format("    kiln_main();\n    kiln_output = {};\n}}\n", output);
    return wrapper;
}

// A comment after a buffer's sampler sizes it: "// 512x512", or "// 0.5" of the frame.
void sizeFromComment(const Declaration& sampler, Resource& target) {
    const std::vector<std::string_view> parts = split(trailingComment(sampler), 'x');
    const std::optional<double> first = parseNumber(parts.front());
    const std::optional<double> second = parseNumber(parts.back());
    if (parts.size() > 2 || !(first > 0) || !(second > 0)) return;
    for (size_t axis = 0; axis < 2; ++axis) {
        const Expression given = axis == 0 ? *first : *second;
        target.size.at(axis) = parts.size() == 2 ? given : operate("*", {given, pictureExtent().at(axis)});
    }
}

void wireTextures(ProgramBuilder& builder, const Unit& unit, Pass& pass, bool isGlslViewer) {
    Program& program = builder.program();
    for (TextureUse& use : pass.textures) {
        const std::string name = withWrittenNames(use.name);
        if (Resource* target = findNamed(program.resources, name)) {
            use.from = TextureUse::From::Pass;
            use.source = name;
            if (const Declaration* sampler = unit.find(name)) sizeFromComment(*sampler, *target);
            // The last pass reads the scene of its own frame; the pass that draws it only declares it.
            if (name == "u_scene" && !pass.target.empty()) use.from = TextureUse::From::Nothing;
            continue;
        }
        use.bottomRowFirst = use.shape == TextureShape::Flat;
        if (isGlslViewer) use.sampler.wrapS = use.sampler.wrapT = Wrap::Repeat;
        builder.wire(use, {.name = name,
                           .standIn = program.inputs.empty() ? StandIn::FirstCard : StandIn::SecondCard,
                           .standInNotice =
                               fmt::format("'{0}' shows a test card; give it a picture with --input {0}=PATH", name)});
    }
}

}  // namespace

Program loadWebGl(const SourceFile& source, const LoadOptions& options) {
    const std::vector<ViewerPass> stages = findStages(source);
    const bool isGlslViewer =
        options.dialect == "glslviewer" ||
        (options.dialect.empty() && (stages.size() > 1 || source.text.find("u_tex0") != std::string::npos));
    ProgramBuilder builder(source, options, isGlslViewer ? "glslviewer" : "webgl", "main");
    Program& program = builder.program();
    for (const ViewerPass& stage : stages) {
        if (!stage.name.empty()) program.resources.push_back({stage.name});
    }

    const auto file = std::make_shared<SourceFile>(source);
    for (const ViewerPass& stage : stages) {
        std::vector<std::string> defines = {"GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod",
                                            isGlslViewer ? "GLSLVIEWER" : "GL_ES"};
        if (!stage.macro.empty()) defines.push_back(stage.macro);
        const Unit unit = builder.read({file}, defines);
        if (!unit.hasEntry("main")) {
            failAt(
                {source.name},
                "there is no entry point: expected `main`, Shadertoy's `mainImage` or a gl-transitions `transition`");
        }
        if (unit.mentions("gl_Position")) {
            failAt({source.name}, "this is a vertex shader, since it sets gl_Position; give Kiln the fragment shader");
        }
        std::vector<Diagnostic> warnings;
        Wrapper wrapper = wrapperFor(unit, warnings);
        if (stage.macro.empty()) program.warnings = warnings;
        // A buffer of another size has its own resolution.
        if (stages.size() > 1) wrapper.uniforms.push_back({"vec2", "u_resolution", Source{Signal::PixelSize}});
        Pass pass = builder.compile(stage.name.empty() ? "main" : stage.name, unit, wrapper);
        pass.target = stage.name;
        pass.readsPixelPosition = isGlslViewer || unit.mentions("gl_FragCoord");
        placeCamera(unit, program);
        wireTextures(builder, unit, pass, isGlslViewer);
        program.passes.push_back(std::move(pass));
    }
    return builder.finish();
}

}  // namespace kiln::glsl
