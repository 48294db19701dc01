#include "scene/shape_code.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/program_builder.h"
#include "dialect/metal/kinds.h"
#include "dialect/metal/pass_builder.h"
#include "scene/embedded.h"

namespace kiln::scene {
namespace {

using glsl::Tokens;

// Something outside any function, or a function.
struct Passage {
    std::span<const glsl::Token> tokens;
    std::string functionName;
    bool isKept = false;
};

std::vector<Passage> passagesOf(const Tokens& tokens) {
    std::vector<Passage> passages;
    for (size_t begin = 0; begin < tokens.size();) {
        const size_t head = glsl::findOutsideBrackets(tokens, begin, {";", "{", "="});
        const bool isFunction =
            head > begin + 2 && head < tokens.size() && tokens[head] != "=" && tokens[head - 1] == ")";
        const size_t last = isFunction && tokens[head] == "{" ? glsl::findOutsideBrackets(tokens, head + 1, {"}"})
                                                              : glsl::findOutsideBrackets(tokens, begin, {";"});
        Passage passage{std::span(tokens).subspan(begin, std::min(last + 1, tokens.size()) - begin)};
        const auto holds = [&](std::string_view word) {
            return std::ranges::count(passage.tokens, word, &glsl::Token::text) > 0;
        };
        if (isFunction) {
            const auto bracket = std::ranges::find(passage.tokens, "(", &glsl::Token::text);
            if (bracket != passage.tokens.begin()) passage.functionName = std::prev(bracket)->text;
        }
        passage.isKept = !isFunction && !holds("uniform") && !holds("precision") && !holds("layout");
        passages.push_back(passage);
        begin = last + 1;
    }
    return passages;
}

// Without uniforms, and without the functions that `entry` does not lead to.
Tokens neededBy(const std::string& entry, const Tokens& tokens) {
    std::vector<Passage> passages = passagesOf(tokens);
    std::multimap<std::string, Passage*> unreached;
    std::vector<std::string> mentioned = {entry};
    const auto mention = [&](const Passage& passage) {
        for (const glsl::Token& token : passage.tokens) mentioned.push_back(token.text);
    };
    for (Passage& passage : passages) {
        if (passage.isKept) mention(passage);
        if (!passage.functionName.empty()) unreached.emplace(passage.functionName, &passage);
    }
    while (!mentioned.empty()) {
        const std::string name = std::move(mentioned.back());
        mentioned.pop_back();
        while (const auto found = unreached.extract(name)) {
            found.mapped()->isKept = true;
            mention(*found.mapped());
        }
    }
    Tokens kept;
    for (const Passage& passage : passages) {
        if (passage.isKept) kept.insert(kept.end(), passage.tokens.begin(), passage.tokens.end());
    }
    return kept;
}

// What the file's uniforms and its host's stand for, since a shape does not change.
std::map<std::string, std::string> constantsOf(const glsl::Unit& unit, const SourceFile& source, double time) {
    std::map<std::string, std::string> values = {{"iTime", glslNumber(time)},
                                                 {"iFrame", "0"},
                                                 {"iMouse", "vec4(0.0)"},
                                                 {"iResolution", "vec3(1920.0, 1080.0, 1.0)"}};
    const Directives directives = readDirectives(source);
    for (const glsl::Declaration& uniform : unit.declarations()) {
        if (uniform.storage != glsl::Storage::Uniform) continue;
        std::string value = uniform.initializer.empty() ? "0" : uniform.initializer;
        if (lowerCase(uniform.name).ends_with("time")) value = glslNumber(time);
        const Parameter* parameter = findNamed(directives.parameters, uniform.name);
        if (parameter && std::holds_alternative<Numbers>(parameter->value)) value = formatSetting(parameter->value);
        values[uniform.compiledName] = fmt::format("{}({})", uniform.type, value);
    }
    return values;
}

GlslText extract(const glsl::Unit& unit, const std::string& entry, const std::string& suffix,
                 std::map<std::string, std::string> replacements) {
    Tokens tokens = neededBy(entry, glsl::tokenize(unit.glsl().text()));
    for (size_t at = 1; at < tokens.size(); ++at) {
        std::string& word = tokens[at].text;
        if (tokens[at - 1] == "struct" && !word.ends_with(suffix)) replacements[word] = word + suffix;
        const auto found = replacements.find(word);
        if (found != replacements.end() && tokens[at - 1] != ".") word = found->second;
    }
    return glsl::print(tokens, unit.glsl());
}

struct Loaded {
    GlslText glsl;
    std::string function;
    std::vector<std::filesystem::path> files;
};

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
    glsl::ProgramBuilder builder(source, options.load, "shape", options.load.entry);
    const glsl::Unit unit = builder.read({std::make_shared<const SourceFile>(source)}, {}, suffix);
    std::vector<std::string> candidates;
    bool hasName = false;
    for (const glsl::Declaration& function : unit.declarations()) {
        hasName = hasName || (function.storage == glsl::Storage::Function && function.name == entry);
        if (function.storage != glsl::Storage::Function || function.parameterCount != 1) continue;
        candidates.push_back(function.name);
        if (function.name != entry) continue;
        const std::string& name = function.compiledName;
        return {extract(unit, name, suffix, constantsOf(unit, source, options.time)), name, builder.program().files};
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
    Library library(
        source, {options.load.includeFolders, options.load.defines, episodeHostLines(source, readDirectives(source))});
    const Signature& function = findMetalFunction(library, source, entry);
    Module module;
    Builder builder(module);
    Lowering lowering(library, builder, [](const Slot& constant) -> Value {
        failAt(constant.position.locate(), "a shape cannot use the function constant '{}'", constant.name);
    });
    const std::string wrapper = "shape_distance";
    Variable& point = builder.newVariable("point", floats(3), Variable::Storage::Parameter);
    const Function& defined = builder.define({wrapper, function.result.type, {&point}}, [&] {
        const Value argument = builder.store(dataValue(use(point)), "place");
        builder.emit({.kind = Statement::Kind::Return, .value = lowering.call(function, {argument}).data});
    });
    if (const auto& misuse = lowering.fragmentOnlyUse()) throw Error({*misuse});

    const GlslText printed = printGlsl(module, defined, Precision::Single).text;
    GlslText plain;
    int number = 0;
    for (const std::string_view line : split(printed.text(), '\n')) {
        ++number;
        if (!line.starts_with('#')) plain.appendInPlaceOf(line, printed, number);
    }
    return {extract(glsl::Unit(plain, suffix), wrapper + suffix, suffix, {}), wrapper + suffix, library.files()};
}

}  // namespace

std::string glslNumber(double number) {
    const std::string text = fmt::format("{}", static_cast<float>(number == 0 ? 0 : number));
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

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
