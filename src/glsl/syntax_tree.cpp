#include "glsl/syntax_tree.h"

#include <algorithm>
#include <map>

namespace kiln::glsl {
namespace {

bool isUse(const Reference& reference) {
    using enum Reference::Role;
    return reference.role == Variable || reference.role == Callee || reference.role == Type;
}

}  // namespace

std::span<const Token> SyntaxTree::tokensOf(TokenRange range) const {
    return std::span(tokens).subspan(range.begin, range.end - range.begin);
}

const Symbol* SyntaxTree::symbolAt(size_t token) const {
    return references[token].symbol == none ? nullptr : &symbols[references[token].symbol];
}

const Symbol* SyntaxTree::findGlobal(std::string_view name) const {
    const auto found =
        std::ranges::find_if(symbols, [&](const Symbol& symbol) { return symbol.isGlobal() && symbol.name == name; });
    return found == symbols.end() ? nullptr : &*found;
}

std::vector<const Symbol*> SyntaxTree::globalsOf(const Node& definition) const {
    if (definition.kind == Node::Kind::Function) return {symbolAt(definition.token)};
    std::vector<const Symbol*> globals;
    for (size_t at = definition.range.begin; at < definition.range.end; ++at) {
        if (references[at].role == Reference::Role::Declares && symbolAt(at)->isGlobal())
            globals.push_back(symbolAt(at));
    }
    return globals;
}

Words SyntaxTree::unboundNames(TokenRange range) const {
    Words names;
    for (size_t at = range.begin; at < range.end; ++at) {
        if (isUse(references[at]) && references[at].symbol == none) names.insert(tokens[at].text);
    }
    return names;
}

Words namesReachedFrom(const SyntaxTree& tree, Words roots) {
    std::multimap<std::string_view, const Node*> byName;
    for (const size_t index : tree.definitions) {
        for (const Symbol* symbol : tree.globalsOf(tree.nodes[index])) byName.emplace(symbol->name, &tree.nodes[index]);
    }
    std::set<const Node*> visited;
    for (std::vector<std::string> pending(roots.begin(), roots.end()); !pending.empty();) {
        const auto [first, end] = byName.equal_range(pending.back());
        pending.pop_back();
        for (auto each = first; each != end; ++each) {
            if (!visited.insert(each->second).second) continue;
            for (size_t at = each->second->range.begin; at < each->second->range.end; ++at) {
                const Symbol* symbol = tree.symbolAt(at);
                if (!isUse(tree.references[at]) || (symbol && !symbol->isGlobal())) continue;
                if (roots.insert(tree.tokens[at].text).second) pending.push_back(tree.tokens[at].text);
            }
        }
    }
    return roots;
}

std::vector<const Node*> definitionsReachedFrom(const SyntaxTree& tree, Words roots) {
    const Words reached = namesReachedFrom(tree, std::move(roots));
    const auto isReached = [&](const Symbol* symbol) { return reached.contains(symbol->name); };
    std::vector<const Node*> definitions;
    for (const size_t index : tree.definitions) {
        if (std::ranges::any_of(tree.globalsOf(tree.nodes[index]), isReached))
            definitions.push_back(&tree.nodes[index]);
    }
    return definitions;
}

Words initializedGlobals(const SyntaxTree& tree) {
    Words names;
    for (const Symbol& symbol : tree.symbols) {
        if (symbol.isGlobal() && !symbol.initializer.empty()) names.insert(symbol.name);
    }
    return names;
}

}  // namespace kiln::glsl
