#include "dialect/glsl/glslify.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"
#include "glsl/lexer.h"

namespace kiln::glsl {
namespace {

constexpr size_t maxModules = 256;

std::string withoutQuotes(std::string_view path) {
    path = trim(path);
    const bool isQuoted = path.size() > 1 && (path[0] == '\'' || path[0] == '"') && path.back() == path[0];
    return std::string(isQuoted ? path.substr(1, path.size() - 2) : path);
}

// What follows `word(`, up to the last closing bracket.
std::optional<std::span<const Token>> argumentsOf(std::string_view word, std::span<const Token> tokens) {
    while (!tokens.empty() && tokens.back() != ")") tokens = tokens.first(tokens.size() - 1);
    if (tokens.size() < 4 || tokens[0] != word || tokens[1] != "(") return std::nullopt;
    return tokens.subspan(2, tokens.size() - 3);
}

// The host must still find a uniform or a varying by its name.
bool isPrivateToModule(const Symbol& symbol) {
    return symbol.isGlobal() && (symbol.storage == Storage::Plain || symbol.storage == Storage::Const);
}

}  // namespace

size_t GlslifyModules::numberOf(const SourceFile* file) const {
    const auto found = std::ranges::find(modules_, file, [](const Module& module) { return module.file.get(); });
    return found == modules_.end() ? 0 : found - modules_.begin();
}

std::shared_ptr<const SourceFile> GlslifyModules::obey(std::span<const Token> pragma) {
    if (pragma.size() < 3 || pragma[0] != "glslify" || pragma[1] != ":") return nullptr;
    const SourceFile& from = *pragma[0].place.file;
    const std::span<const Token> line = pragma.subspan(2);
    if (const auto name = argumentsOf("export", line); name && name->size() == 1) {
        modules_[numberOf(&from)].exported = name->front();
        return nullptr;
    }
    if (const auto path = argumentsOf("import", line))
        return std::make_shared<SourceFile>(find_(withoutQuotes(spell(*path)), from));
    const auto arguments = line.size() > 2 && line[1] == "=" ? argumentsOf("require", line.subspan(2)) : std::nullopt;
    if (!arguments) fail("expected #pragma glslify: NAME = require(PATH), or export(NAME)");
    return require(numberOf(&from), line[0], *arguments);
}

std::shared_ptr<const SourceFile> GlslifyModules::require(size_t importer, const Token& name,
                                                          std::span<const Token> arguments) {
    const std::string text = spell(arguments);
    const std::vector<std::string_view> parts = split(text, ',');
    Module wanted{std::make_shared<SourceFile>(find_(withoutQuotes(parts[0]), *name.place.file))};
    for (const std::string_view binding : std::span(parts).subspan(1)) {
        const std::vector<std::string_view> sides = split(binding, '=');
        if (sides.size() < 2 || trim(sides.back()).empty()) fail("expected NAME=VALUE, not '{}'", trim(binding));
        for (size_t i = 0; i + 1 < sides.size(); ++i) wanted.bindings.emplace(trim(sides[i]), trim(sides.back()));
    }
    wanted.importer = importer;
    for (size_t ancestor = importer; ancestor != 0; ancestor = modules_[ancestor].importer) {
        if (modules_[ancestor].file->path == wanted.file->path) fail("modules require one another in a cycle");
    }
    const auto isSame = [&](const Module& module) {
        return module.file && module.file->path == wanted.file->path && module.bindings == wanted.bindings &&
               (module.bindings.empty() || module.importer == importer);
    };
    const size_t number = std::ranges::find_if(modules_, isSame) - modules_.begin();
    modules_[importer].imports[name.text] = {number, name.locate()};
    if (number < modules_.size()) return nullptr;
    if (number > maxModules) fail("a shader may require no more than {} modules", maxModules);
    return modules_.emplace_back(std::move(wanted)).file;
}

void GlslifyModules::link(Tokens& preprocessed) const {
    if (modules_.size() == 1) return;
    std::vector<std::vector<Token*>> places(modules_.size());
    for (Token& token : preprocessed) places[numberOf(token.place.file.get())].push_back(&token);
    std::vector<SyntaxTree> trees;
    for (const std::vector<Token*>& own : places) {
        Tokens tokens;
        for (const Token* token : own) tokens.push_back(*token);
        trees.push_back(parse(std::move(tokens)));
    }

    // What a global name of a module becomes.
    const std::function<std::string(size_t, const std::string&, size_t)> resolve =
        [&](size_t number, const std::string& name, size_t depth) -> std::string {
        const Module& module = modules_[number];
        if (const auto import = module.imports.find(name); import != module.imports.end()) {
            const Module& target = modules_[import->second.module];
            if (!target.exported)
                failAt(import->second.location, "'{}' has no #pragma glslify: export(NAME)", target.file->name);
            if (depth > maxModules) failAt(import->second.location, "'{}' is bound to itself", name);
            return resolve(import->second.module, target.exported->text, depth + 1);
        }
        const Symbol* symbol = trees[number].findGlobal(name);
        if (symbol) return number > 0 && isPrivateToModule(*symbol) ? nameInModule(name, number) : name;
        const auto bound = module.bindings.find(name);
        if (bound == module.bindings.end()) return name;
        const std::string root = bound->second.substr(0, bound->second.find('.'));
        return resolve(module.importer, root, depth + 1) + bound->second.substr(root.size());
    };
    for (size_t number = 0; number < modules_.size(); ++number) {
        std::map<std::string, std::string> resolved;
        for (size_t at = 0; at < places[number].size(); ++at) {
            const Reference::Role role = trees[number].references[at].role;
            const Symbol* symbol = trees[number].symbolAt(at);
            if (role == Reference::Role::NotName || role == Reference::Role::Member || (symbol && !symbol->isGlobal()))
                continue;
            std::string& name = places[number][at]->text;
            // A call that fits none of the module's own functions is of a built-in one.
            if (!symbol && trees[number].findGlobal(name)) continue;
            if (!resolved.contains(name)) resolved[name] = resolve(number, name, 0);
            name = resolved[name];
        }
    }
}

}  // namespace kiln::glsl
