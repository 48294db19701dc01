#include "dialect/glsl/program_builder.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/glsl/loose_uniforms.h"
#include "dialect/glsl/name_errors.h"
#include "glsl/library.h"
#include "program/compile.h"

namespace kiln::glsl {
namespace {

Pass compileAsWritten(std::string name, GlslText glsl, const Unit& unit, const Host& host) {
    try {
        return compilePass(std::move(name), std::move(glsl), host.dropsUnused);
    } catch (const Error& error) {
        std::vector<Diagnostic> diagnostics = error.diagnostics();
        for (Diagnostic& diagnostic : diagnostics) {
            diagnostic.message = withAdvice(withWrittenNames(diagnostic.message), unit.tree(), namesOf(host.uniforms));
            if (diagnostic.location.line == 0) placeAtDeclaration(diagnostic, unit.tree());
        }
        throw Error(diagnostics);
    }
}

std::string typeAsWritten(const ValueType& type) {
    return glslName(type) + (type.arrayLength > 0 ? fmt::format("[{}]", type.arrayLength) : "");
}

std::string describeFeed(const Expression& value) {
    if (!reads(value, Signal::TextureSize))
        return reads(value, Signal::SampleRate) ? "the sound's sample rate" : format(value);
    return fmt::format("the size of {}", withWrittenNames(replaceAll(value.source.subject, ",", ", ")));
}

}  // namespace

HostUniform sizeUniform() {
    return {"vec2", "kiln_size", Source{Signal::PixelSize}};
}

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

ProgramBuilder::ProgramBuilder(const SourceFile& source, const LoadOptions& options, const Host& host)
    : options_(options), host_(host), reader_(source.path, options), directives_(readDirectives(source)) {
    const std::string entry = host.entry == "isf" ? "main" : host.entry;
    if (!options.entry.empty() && options.entry != entry)
        fail("no entry point is named '{}'{}", options.entry, suggestion(options.entry, {entry}));
    if (!options.effect.empty()) failUsage("--effect applies to SwiftUI functions, and '{}' is GLSL", source.name);
    program_.kind = host.name;
    program_.entry = entry;
    program_.alpha = host.alpha;
}

void ProgramBuilder::addDirectivesOf(const SourceFile& source) {
    for (Parameter& parameter : readDirectives(source).parameters) {
        if (!findNamed(directives_.parameters, parameter.name)) directives_.parameters.push_back(std::move(parameter));
    }
}

Unit ProgramBuilder::read(const SourceFiles& files, const std::vector<std::string>& defines, std::string_view suffix) {
    return Unit(reader_.readFor(host_, files, defines), suffix);
}

const HostUniform* ProgramBuilder::hostUniformFor(const std::string& name, const Unit& unit,
                                                  const Wrapper& wrapper) const {
    if (const HostUniform* own = findNamed(wrapper.uniforms, name)) return own;
    const Declaration* declared = unit.find(name);
    const auto applies = [&](const HostUniform& row) {
        if (row.name != name) return false;
        if (row.isDeclaredByHost) return !declared || !row.isParameter;
        return declared && declared->type == row.type.substr(0, row.type.find('['));
    };
    const auto found = std::ranges::find_if(host_.uniforms, applies);
    return found == host_.uniforms.end() ? nullptr : &*found;
}

std::string ProgramBuilder::declareNeeded(const Unit& unit, const Wrapper& wrapper) const {
    std::string text;
    Words needed = unit.tree().unboundNames();
    std::erase_if(needed, [&](const std::string& name) { return !unit.needs(name); });
    const auto declare = [&](const std::string& type, const std::string& name) {
        if (needed.erase(name) > 0 || name.starts_with("kiln_"))
            text += fmt::format("uniform {} {};\n", type, compiledNameOf(name));
    };
    // In the order of the host's file.
    for (auto row = host_.uniforms.rbegin(); row != host_.uniforms.rend(); ++row) {
        if (hostUniformFor(row->name, unit, {}) == &*row) declare(row->type, row->name);
    }
    for (const HostUniform& uniform : wrapper.uniforms) declare(uniform.type, uniform.name);
    for (const HostTexture& texture : host_.textures) {
        if (texture.isDeclaredByHost) declare("sampler2D", texture.name);
    }
    for (const Symbol& symbol : parseCompiled(wrapper.before).symbols) {
        if (symbol.isGlobal()) needed.erase(withWrittenNames(symbol.name));
    }
    // As in an episode, an @param line is enough to make a parameter.
    for (const Parameter& parameter : directives_.parameters) declare(typeAsWritten(parameter.type), parameter.name);
    for (const Parameter& parameter : program_.parameters) declare(typeAsWritten(parameter.type), parameter.name);
    for (const std::string& library : host_.libraries) text += join(definitionsFrom(*hostFile(library), needed), "");
    if (needed.contains("gl_DepthRange")) text += embedded::depth_range_glsl;
    return text;
}

Pass ProgramBuilder::compile(std::string name, const Unit& unit, const Wrapper& wrapper, const GlslText& companion) {
    GlslText glsl;
    glsl.append(embedded::head_glsl);
    glsl.append(declareNeeded(unit, wrapper) + wrapper.before);
    glsl.append(unit.glsl());
    glsl.append(companion);
    glsl.append(wrapper.after);
    Pass pass = compileAsWritten(std::move(name), std::move(glsl), unit, host_);

    Words roots = initializedGlobals(unit.tree());
    roots.insert(program_.entry);
    const Words used = host_.dropsUnused ? namesReachedFrom(unit.tree(), roots) : Words();
    for (Uniform& uniform : pass.uniforms) {
        const std::string written = withWrittenNames(uniform.name);
        if (!host_.dropsUnused || !unit.find(written) || used.contains(written)) feed(uniform, pass, unit, wrapper);
    }
    return pass;
}

void ProgramBuilder::feed(Uniform& uniform, const Pass& pass, const Unit& unit, const Wrapper& wrapper) {
    const std::string name = withWrittenNames(uniform.name);
    const auto follow = [&](const Expression& value, const std::string& why) {
        uniform.feed = value;
        if (!name.starts_with("kiln_")) explain({name, typeAsWritten(uniform.type), describeFeed(value), why});
    };
    const HostUniform* hosted = hostUniformFor(name, unit, wrapper);
    if (hosted && !hosted->isParameter) return follow(hosted->value.value_or(0.0), "from the host");

    uniform.feed = ParameterName{name};
    if (findNamed(program_.parameters, name)) return;
    if (const std::optional<Source> size = hosted ? std::nullopt : textureSizeSource(name, pass))
        return follow(*size, "by its name");
    auto [parameter, why] = parameterFor(name, uniform.type, unit.find(name), hosted);
    program_.parameters.push_back(std::move(parameter));
    if (!findNamed(directives_.parameters, name)) explain({.name = name, .why = std::move(why)});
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

void ProgramBuilder::explain(Explanation explanation) {
    if (!findNamed(program_.explanations, explanation.name)) program_.explanations.push_back(std::move(explanation));
}

void ProgramBuilder::warnOnce(std::string message, const Location& location) {
    if (std::ranges::count(program_.warnings, message, &Diagnostic::message) == 0)
        program_.warnings.push_back({Severity::Warning, std::move(message), location});
}

Program ProgramBuilder::finish() {
    program_.files = reader_.files();
    for (const Parameter& unused : applyDirectives(directives_, program_)) {
        program_.warnings.push_back(
            {Severity::Warning, fmt::format("the shader has no use for '{}'", unused.name), unused.location});
    }
    return std::move(program_);
}

}  // namespace kiln::glsl
