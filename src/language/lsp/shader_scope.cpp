#include "language/lsp/shader_scope.h"

#include <algorithm>
#include <ranges>

#include "language/lsp/shader_symbols.h"
#include "language/lsp/vocabulary.h"

namespace kiln::language {
namespace {

// The usual ones. Empty unless the type is a vector's, such as "ivec3" or "half4".
std::vector<SourceSymbol> swizzlesOf(const std::string& type) {
    const size_t lanes = type.empty() ? 0 : type.back() - '0';
    const std::string stem = type.substr(0, type.size() - 1);
    if (lanes < 2 || lanes > 4 || stem.ends_with('x') || stem.ends_with("mat")) return {};
    static const std::map<std::string, std::string> scalars = {
        {"vec", "float"}, {"ivec", "int"}, {"uvec", "uint"}, {"bvec", "bool"}};
    std::vector<SourceSymbol> swizzles;
    for (const std::string_view letters :
         {"x", "y", "z", "w", "xy", "yx", "xz", "yz", "zw", "xyz", "r", "g", "b", "a", "rg", "rgb"}) {
        const auto fits = [&](char letter) { return std::string_view("xyzwrgba").find(letter) % 4 < lanes; };
        if (!std::ranges::all_of(letters, fits)) continue;
        const std::string scalar = scalars.contains(stem) ? scalars.at(stem) : stem;
        const std::string result = letters.size() == 1 ? scalar : stem + std::to_string(letters.size());
        swizzles.push_back(
            {SourceSymbol::Kind::Member, std::string(letters), result, fmt::format("{} {}", result, letters)});
    }
    return swizzles;
}

}  // namespace

ShaderScope::ShaderScope(const Document& document, const LoadOptions& options)
    : file_(document.source()),
      isMetal_(kiln::isMetal(*file_, options)),
      declared_(findSymbols(document, options, isMetal_)) {}

ShaderScope::Symbols ShaderScope::visibleAt(int line) const {
    const auto holdsLine = [&](const SourceSymbol& symbol) {
        return symbol.place.file == file_ && symbol.place.line <= line && line <= symbol.lastLine;
    };
    Symbols visible;
    std::string owner;
    for (const SourceSymbol& symbol : declared_ | std::views::reverse) {
        if (symbol.isLocal && holdsLine(symbol)) visible.push_back(&symbol);
        if (symbol.kind == SourceSymbol::Kind::Function && holdsLine(symbol)) owner = symbol.owner;
    }
    if (!owner.empty()) std::ranges::copy(membersOfType(owner), std::back_inserter(visible));
    for (const auto* symbols : {&declared_, &builtInsOf(isMetal_)}) {
        for (const SourceSymbol& symbol : *symbols) {
            if (!symbol.isLocal && symbol.owner.empty()) visible.push_back(&symbol);
        }
    }
    return visible;
}

ShaderScope::Symbols ShaderScope::membersOfType(const std::string& type) const {
    const std::string owner = isMetal_ && type.starts_with("texture") ? "texture" : type;
    if (!swizzles_.contains(type)) swizzles_[type] = swizzlesOf(type);
    Symbols members;
    for (const auto* symbols : {&declared_, &builtInsOf(isMetal_)}) {
        for (const SourceSymbol& symbol : *symbols) {
            if (!owner.empty() && symbol.owner == owner) members.push_back(&symbol);
        }
    }
    if (!members.empty()) return members;
    for (const SourceSymbol& swizzle : swizzles_.at(type)) members.push_back(&swizzle);
    return members;
}

ShaderScope::Symbols ShaderScope::membersOf(const std::vector<std::string>& object, int line) const {
    Symbols candidates = object.empty() ? Symbols() : visibleAt(line);
    for (const std::string& name : object) {
        const auto found = std::ranges::find(candidates, name, &SourceSymbol::name);
        if (found == candidates.end()) return {};
        candidates = membersOfType((*found)->type);
    }
    return candidates;
}

ShaderScope::Symbols ShaderScope::namedByDirectives() const {
    Symbols named;
    for (const SourceSymbol& symbol : declared_) {
        const bool isFunction = symbol.kind == SourceSymbol::Kind::Function && symbol.owner.empty();
        if (symbol.place.file && (isFunction || symbol.owner == "Params" || symbol.declaration.starts_with("uniform")))
            named.push_back(&symbol);
    }
    return named;
}

}  // namespace kiln::language
