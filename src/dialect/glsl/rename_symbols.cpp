#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"

namespace kiln::glsl {
namespace {

constexpr std::string_view renamedMark = "_kiln";

// Empty if it has kept its name.
std::string newNameOfBuiltIn(const std::string& name) {
    return wordPairedWith(wordsOf("renamed functions"), name);
}

// A built-in function's parameters are all floats, or all the same kind of float vector.
bool redefinesBuiltIn(const Symbol& function) {
    const std::vector<std::string>& types = function.parameterTypes;
    const auto isLikeFirst = [&](const std::string& type) { return type == types.front(); };
    return wordsOf("redefined functions").contains(fmt::format("{}/{}", function.name, types.size())) &&
           (types.front() == "float" || types.front().starts_with("vec")) && std::ranges::all_of(types, isLikeFirst);
}

Words functionsThatClash(const SyntaxTree& tree) {
    Words names;
    for (const Symbol& symbol : tree.symbols) {
        if (symbol.kind == Symbol::Kind::Function &&
            (redefinesBuiltIn(symbol) || wordsOf("later functions").contains(symbol.name) ||
             !newNameOfBuiltIn(symbol.name).empty()))
            names.insert(symbol.name);
    }
    return names;
}

std::string marked(const std::string& name) {
    return name + std::string(renamedMark);
}

}  // namespace

void renameSymbols(const SyntaxTree& tree, std::string_view suffix, Edits& edits) {
    using Role = Reference::Role;
    const Words clashing = functionsThatClash(tree);
    const auto nameFor = [&](const std::string& name, Role role, const Symbol* symbol) -> std::string {
        // glslang takes any member named `length` for an array's method.
        if (role == Role::Member || (symbol && symbol->kind == Symbol::Kind::Member))
            return name == "length" ? marked(name) : compiledNameOf(name);
        if (!symbol && role == Role::Callee && !newNameOfBuiltIn(name).empty()) return newNameOfBuiltIn(name);
        if (!symbol) return role == Role::Variable ? compiledNameOf(name) : name;
        const bool isFunction = symbol->kind == Symbol::Kind::Function;
        if (!suffix.empty() && (symbol->isGlobal() || isFunction) && symbol->storage != Storage::Uniform)
            return name + std::string(suffix);
        if (!isFunction) return compiledNameOf(name);
        if (name == "main") return "kiln_main";
        return clashing.contains(name) || isLaterKeyword(name) ? marked(name) : name;
    };
    for (size_t at = 0; at < tree.tokens.size(); ++at) {
        const Role role = tree.references[at].role;
        if (role == Role::NotName) continue;
        std::string name = nameFor(tree.tokens[at].text, role, tree.symbolAt(at));
        if (name != tree.tokens[at].text) edits.replace(at, std::move(name));
    }
}

std::string compiledNameOf(const std::string& name) {
    if (name == "gl_FragColor" || name == "gl_FragData" || name == "gl_DepthRange") return "kiln" + name.substr(2);
    // A variable named `texture` would hide the function that texture2D has become.
    return name == "texture" || isLaterKeyword(name) ? marked(name) : name;
}

std::string nameOfElement(const std::string& array, int index) {
    return fmt::format("{}{}Element{}", array, renamedMark, index);
}

std::string nameInModule(const std::string& name, size_t module) {
    return fmt::format("{}{}Module{}", name, renamedMark, module);
}

std::string withWrittenNames(std::string_view text) {
    std::string written;
    for (size_t at = text.find(renamedMark); at != std::string_view::npos; at = text.find(renamedMark)) {
        written += text.substr(0, at);
        text.remove_prefix(at + renamedMark.size());
        for (const std::string_view kind : {"Element", "Module"}) {
            if (!text.starts_with(kind)) continue;
            const size_t end = std::min(text.find_first_not_of("0123456789", kind.size()), text.size());
            if (kind == "Element") written += fmt::format("[{}]", text.substr(kind.size(), end - kind.size()));
            text.remove_prefix(end);
        }
    }
    written += text;
    return replaceAll(replaceAll(replaceAll(written, "kiln_Frag", "gl_Frag"), "kiln_main", "main"), "kiln_image",
                      "image");
}

}  // namespace kiln::glsl
