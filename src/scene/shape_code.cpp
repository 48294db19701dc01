#include "scene/shape_code.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/loose_uniforms.h"
#include "dialect/glsl/program_builder.h"
#include "dialect/metal/kinds.h"
#include "dialect/metal/pass_builder.h"
#include "glsl/library.h"
#include "render/source_values.h"
#include "scene/embedded.h"

namespace kiln::scene {
namespace {

// Without uniforms, and without the functions that `entry` does not lead to.
GlslText neededBy(const std::string& entry, const GlslText& code) {
    const glsl::SyntaxTree tree = glsl::parseCompiled(code);
    glsl::Words roots = initializedGlobals(tree);
    roots.insert(entry);
    glsl::Tokens kept;
    for (const glsl::Node* definition : definitionsReachedFrom(tree, roots)) {
        if (tree.globalsOf(*definition).back()->storage != glsl::Storage::Uniform)
            std::ranges::copy(tree.tokensOf(definition->range), std::back_inserter(kept));
    }
    return glsl::print(kept);
}

std::string constantFor(const Parameter& parameter, const Program& program, double time) {
    if (parameter.isUnset && lowerCase(parameter.name).ends_with("time")) return glslNumber(time);
    const Moment moment{.size = {1920, 1080}, .time = time, .pointer = Pointer()};
    return formatSetting(valuesAt(program, moment).of(parameter.name));
}

// Declares the file's uniforms and Shadertoy's as constants, since a shape does not change.
std::string constantsOf(const glsl::Unit& unit, const SourceFile& source, const CodeOptions& options) {
    Program program;
    for (const auto& [name, type] :
         {std::pair{"iTime", "float"}, {"iFrame", "int"}, {"iMouse", "vec4"}, {"iResolution", "vec3"}}) {
        if (unit.needs(name))
            program.parameters.push_back(glsl::parameterFor(name, *glsl::valueTypeNamed(type), {}).parameter);
    }
    for (const glsl::Declaration& uniform : unit.declarations()) {
        if (uniform.storage != glsl::Storage::Uniform) continue;
        if (const auto type = glsl::valueTypeNamed(uniform.type); type && uniform.arrayLength.empty())
            program.parameters.push_back(glsl::parameterFor(uniform.name, *type, &uniform).parameter);
    }
    for (Parameter& undeclared : applyDirectives(readDirectives(source), program)) {
        if (unit.needs(undeclared.name)) program.parameters.push_back(std::move(undeclared));
    }
    for (const auto& [name, value] : options.settings) setParameter(program, name, value, options.report);
    std::string code;
    for (const Parameter& parameter : program.parameters) {
        const int length = parameter.type.arrayLength;
        code += fmt::format("const {0}{1} {2} = {0}{1}({3});\n", glsl::glslName(parameter.type),
                            length > 0 ? fmt::format("[{}]", length) : "", glsl::compiledNameOf(parameter.name),
                            constantFor(parameter, program, options.time));
    }
    return code;
}

struct Loaded {
    GlslText glsl;
    std::string function;
    std::vector<std::filesystem::path> files;
};

// What `entry` needs of `whole`, with the suffix on every global name.
Loaded extract(const GlslText& whole, const std::string& constants, const std::string& entry, const std::string& suffix,
               std::vector<std::filesystem::path> files) {
    GlslText needed;
    needed.append(constants);
    needed.append(neededBy(entry, whole));
    const glsl::Unit unit(glsl::preprocess(needed), suffix);
    return {unit.glsl(), unit.find(entry)->compiledName, std::move(files)};
}

[[noreturn]] void failToFind(const SourceFile& source, const std::string& entry, std::string_view point, bool hasName,
                             const std::vector<std::string>& candidates) {
    if (!hasName)
        fail("'{}' has no function `float {}({})`{}", source.name, entry, point, suggestion(entry, candidates));
    fail(
        "`{}` in '{}' must take one {} and no other argument, and return a distance; write a `float f({})` that calls "
        "it, and name that as the entry",
        entry, source.name, point, point);
}

SourceFile readCodeFile(const std::string& name, const CodeOptions& options) {
    const auto path = glsl::Folders(options.origin, options.load).find(name, options.origin, {options.origin});
    if (!path) failAt({options.origin}, "cannot find '{}' beside the scene or in a folder named with -I", name);
    return readSource(*path);
}

Loaded loadGlslFunction(const SourceFile& source, const std::string& entry, const std::string& suffix,
                        const CodeOptions& options) {
    glsl::SourceReader reader(source.path, options.load);
    const glsl::Unit unit(reader.read({std::make_shared<const SourceFile>(source)}));
    std::vector<std::string> candidates;
    bool hasName = false;
    for (const glsl::Declaration& function : unit.declarations()) {
        hasName = hasName || (function.parameterTypes && function.name == entry);
        if (!function.parameterTypes || function.parameterTypes->size() != 1) continue;
        candidates.push_back(function.name);
        if (function.name != entry) continue;
        return extract(unit.glsl(), constantsOf(unit, source, options), function.compiledName, suffix, reader.files());
    }
    failToFind(source, entry, "vec3", hasName, candidates);
}

const metal::Signature& findMetalFunction(const metal::Library& library, const SourceFile& source,
                                          const std::string& entry) {
    std::vector<std::string> candidates;
    for (const metal::Signature& function : library.functions()) {
        const metal::Type& result = function.result.type;
        if (function.parameters.size() != 1 || function.parameters[0].type != metal::floats(3)) continue;
        if (!result.isScalar() && !result.isVector()) continue;
        if (function.name == entry && !function.errors.empty()) throw Error(function.errors);
        if (function.name == entry) return function;
        candidates.push_back(function.name);
    }
    failToFind(source, entry, "float3", std::ranges::count(library.functions(), entry, &metal::Signature::name) > 0,
               candidates);
}

Loaded loadMetalFunction(const SourceFile& source, const std::string& entry, const std::string& suffix,
                         const CodeOptions& options) {
    using namespace metal;
    if (!options.settings.empty()) failUsage("--set applies to GLSL; a Metal shape has no parameters, but takes -D");
    Library library(source, {options.load.includeFolders, options.load.defines,
                             episodeHostLines(source, {options.load.includeFolders, options.load.defines},
                                              readDirectives(source), false)});
    const Signature& function = findMetalFunction(library, source, entry);
    Module module;
    Builder builder(module);
    Lowering lowering(library, builder, [](const Slot& constant) -> Value {
        failAt(constant.position.locate(), "a shape cannot use the function constant '{}'", constant.name);
    });
    const std::string wrapper = "shape_distance";
    auto& point = builder.newVariable("point", floats(3), metal::Variable::Storage::Parameter);
    const Function& defined = builder.define({wrapper, function.result.type, {&point}}, [&] {
        const Value argument = builder.store(dataValue(use(point)), "place");
        builder.emit({.kind = Statement::Kind::Return, .value = lowering.call(function, {argument}).data});
    });
    if (const auto& misuse = lowering.fragmentOnlyUse()) throw Error({*misuse});

    return extract(printGlsl(module, defined, Precision::Single).text, "", wrapper, suffix, library.files());
}

}  // namespace

ShapeCode loadShapeCode(const std::vector<CodeReference>& references, const CodeOptions& options) {
    constexpr size_t maxFunctions = 64;
    if (references.size() > maxFunctions)
        fail("the scene uses {} functions from code, and the limit is {}", references.size(), maxFunctions);
    ShapeCode code;
    std::string choices;
    for (size_t number = 0; number < references.size(); ++number) {
        const CodeReference& reference = references[number];
        const SourceFile source = readCodeFile(reference.file, options);
        const auto load = extensionOf(source.path) == ".metal" ? loadMetalFunction : loadGlslFunction;
        const Loaded loaded = load(source, reference.entry, fmt::format("_shape{}", number), options);
        code.glsl.append(loaded.glsl);
        code.files.insert(code.files.end(), loaded.files.begin(), loaded.files.end());
        // A constructor takes the first component, so the function may return a material beside its distance.
        choices +=
            fmt::format("    if (number == {}u) measured = float({}(within + {})) / {};\n", number, loaded.function,
                        glslVector(glm::vec3(reference.centre)), glslNumber(reference.lipschitz));
    }
    code.glsl.append(replaceAll(embedded::code_glsl, "    // CHOICES\n", choices));
    return code;
}

}  // namespace kiln::scene
