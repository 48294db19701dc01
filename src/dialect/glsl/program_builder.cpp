#include "dialect/glsl/program_builder.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/glsl/loose_uniforms.h"
#include "program/compile.h"

namespace kiln::glsl {
namespace {

Pass compileAsWritten(std::string name, GlslText glsl) {
    try {
        return compilePass(std::move(name), std::move(glsl));
    } catch (const Error& error) {
        std::vector<Diagnostic> diagnostics = error.diagnostics();
        for (Diagnostic& diagnostic : diagnostics) diagnostic.message = withWrittenNames(diagnostic.message);
        throw Error(diagnostics);
    }
}

// Of three.js's chunks, those that a shader for a plain ShaderMaterial includes.
std::optional<std::string_view> threeChunk(const std::string& name) {
    if (name == "common") return embedded::three_common_glsl;
    if (name == "colorspace_fragment" || name == "encodings_fragment") return embedded::three_colorspace_glsl;
    for (const char* feature : {"tonemapping_", "fog_", "dithering_", "logdepthbuf_", "clipping_planes_"}) {
        if (name.starts_with(feature)) return "";
    }
    return std::nullopt;
}

}  // namespace

std::string glslName(const ValueType& type) {
    if (type.rows == 1) return typeName({type.scalar});
    if (type.columns > 1) return fmt::format("mat{}x{}", type.columns, type.rows);
    constexpr std::array prefixes = {"b", "i", "u", "", "d"};
    return fmt::format("{}vec{}", prefixes.at(static_cast<size_t>(type.scalar)), type.rows);
}

std::optional<ValueType> valueTypeNamed(std::string_view name) {
    for (int rows = 1; rows <= 4; ++rows) {
        for (const Scalar scalar : {Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float}) {
            if (name == glslName({scalar, rows})) return ValueType{scalar, rows};
        }
        for (int columns = 2; columns <= 4; ++columns) {
            const ValueType matrix = {Scalar::Float, rows, columns};
            if (name == glslName(matrix) || (rows == columns && name == fmt::format("mat{}", rows))) return matrix;
        }
    }
    return std::nullopt;
}

ProgramBuilder::ProgramBuilder(const SourceFile& source, const LoadOptions& options, std::string kind,
                               std::string entry)
    : options_(options), folders_(source.path, options), directives_(readDirectives(source)) {
    if (!options.entry.empty() && options.entry != entry)
        fail("no entry point is named '{}'{}", options.entry, suggestion(options.entry, {entry}));
    if (!options.effect.empty()) failUsage("--effect applies to SwiftUI functions, and '{}' is GLSL", source.name);
    program_.kind = std::move(kind);
    program_.entry = std::move(entry);
    program_.files = {source.path};
}

void ProgramBuilder::addDirectivesOf(const SourceFile& source) {
    for (Parameter& parameter : readDirectives(source).parameters) {
        if (!findNamed(directives_.parameters, parameter.name)) directives_.parameters.push_back(std::move(parameter));
    }
}

SourceFile ProgramBuilder::resolveInclude(const IncludeRequest& request) const {
    if (const auto chunk = threeChunk(request.name); chunk && request.isSystem) {
        return {{}, fmt::format("<{}>", request.name), std::string(*chunk)};
    }
    return readSource(folders_.require(request.name, request.from->path));
}

Unit ProgramBuilder::read(const SourceFiles& files, std::vector<std::string> defines, std::string_view suffix) {
    defines.insert(defines.end(), options_.defines.begin(), options_.defines.end());
    Preprocessed result = preprocess(files, defines, std::bind_front(&ProgramBuilder::resolveInclude, this));
    for (const auto& file : files) result.includedFiles.push_back(file->path);
    for (const std::filesystem::path& path : result.includedFiles) {
        if (std::ranges::count(program_.files, path) == 0) program_.files.push_back(path);
    }
    return Unit(result.glsl, suffix);
}

std::string ProgramBuilder::declareNeeded(const Unit& unit, const Wrapper& wrapper) const {
    std::string text;
    for (const Wrapper::HostUniform& uniform : wrapper.uniforms) {
        if (!unit.needs(uniform.name) && !uniform.name.starts_with("kiln_")) continue;
        text += fmt::format("uniform {} {};\n", uniform.type, uniform.name);
    }
    // As in an episode, an @param line is enough to make a parameter.
    for (const Parameter& parameter : directives_.parameters) {
        if (!unit.needs(parameter.name) || findNamed(wrapper.uniforms, parameter.name)) continue;
        const std::vector<Token> hosted = tokenize(wrapper.before);
        if (std::ranges::count(hosted, parameter.name, &Token::text) > 0) continue;
        const int length = parameter.type.arrayLength;
        text += fmt::format("uniform {} {}{};\n", glslName(parameter.type), compiledNameOf(parameter.name),
                            length > 0 ? fmt::format("[{}]", length) : "");
    }
    return text;
}

Pass ProgramBuilder::compile(std::string name, const Unit& unit, const Wrapper& wrapper, const GlslText& companion) {
    GlslText glsl;
    glsl.append(embedded::head_glsl);
    glsl.append(declareNeeded(unit, wrapper) + wrapper.before);
    glsl.append(unit.glsl());
    glsl.append(companion);
    glsl.append(wrapper.after);
    Pass pass = compileAsWritten(std::move(name), std::move(glsl));
    for (Uniform& uniform : pass.uniforms) feed(uniform, pass, unit, wrapper);
    return pass;
}

void ProgramBuilder::feed(Uniform& uniform, const Pass& pass, const Unit& unit, const Wrapper& wrapper) {
    const std::string name = withWrittenNames(uniform.name);
    if (const Wrapper::HostUniform* hosted = findNamed(wrapper.uniforms, name)) {
        uniform.feed = hosted->value;
        return;
    }
    uniform.feed = ParameterName{name};
    if (findNamed(program_.parameters, name)) return;
    if (const std::optional<Source> size = textureSizeSource(name, pass)) {
        uniform.feed = *size;
    } else {
        program_.parameters.push_back(parameterFor(name, uniform.type, unit.find(name)));
    }
}

void ProgramBuilder::wire(TextureUse& use, const Input& input) {
    use.from = TextureUse::From::Input;
    use.source = input.name;
    if (!findNamed(program_.inputs, input.name)) program_.inputs.push_back(input);
}

void ProgramBuilder::show(const std::string& target) {
    GlslText glsl;
    glsl.append(embedded::show_glsl);
    Pass pass = compilePass("Image", glsl);
    pass.uniforms.front().feed = Source{Signal::PixelSize};
    pass.textures.front().from = TextureUse::From::Pass;
    pass.textures.front().source = target;
    program_.passes.push_back(std::move(pass));
}

Program ProgramBuilder::finish() {
    for (const Parameter& unused : applyDirectives(directives_, program_)) {
        program_.warnings.push_back(
            {Severity::Warning, fmt::format("the shader has no use for '{}'", unused.name), unused.location});
    }
    return std::move(program_);
}

}  // namespace kiln::glsl
