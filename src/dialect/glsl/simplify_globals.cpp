#include <algorithm>
#include <utility>

#include "dialect/glsl/modernize.h"

namespace kiln::glsl {
namespace {

using NodeKind = Node::Kind;

// Returns the token that says `const`, or `none`.
size_t keepUniformAndConst(const SyntaxTree& tree, const Node& definition, Edits& edits) {
    size_t constant = none;
    for (const size_t child : definition.children) {
        const Node& qualifier = tree.nodes[child];
        if (qualifier.kind != NodeKind::Qualifier) break;
        const Token& word = tree.tokens[qualifier.token];
        if (word == "buffer" || word == "shared")
            failAt(word.locate(), "Kiln's GLSL has no `{}` variables; for those, write a Metal kernel", word.text);
        if (word == "const") constant = qualifier.token;
        if (word != "uniform" && word != "const") edits.erase(qualifier.range);
    }
    return constant;
}

// All uniforms then share one block. A block with a name of its own becomes a structure.
void dissolveBlock(const SyntaxTree& tree, const Node& block, Edits& edits) {
    const bool isNamed = tree.nodes[block.children.back()].kind == NodeKind::Declarator;
    const std::vector<const Symbol*> globals = tree.globalsOf(block);
    const bool isUniform = !globals.empty() && globals.back()->storage == Storage::Uniform;
    for (const size_t child : block.children) {
        const Node& member = tree.nodes[child];
        if (member.kind != NodeKind::Declaration) continue;
        for (const size_t part : member.children) {
            if (tree.nodes[part].kind == NodeKind::Qualifier) edits.erase(tree.nodes[part].range);
        }
        if (!isNamed && isUniform) edits.insertBefore(member.range.begin, "uniform");
    }
    if (isNamed) return edits.insertBefore(block.token, "struct");
    edits.erase({block.range.begin, block.token + 2});
    edits.erase({block.range.end - 2, block.range.end});
}

// WebGL takes every built-in function in a constant, and some drivers take anything. glslang does not.
bool isFolded(const SyntaxTree& tree, const Node& declaration, const std::set<const Symbol*>& demoted) {
    for (size_t at = declaration.range.begin; at < declaration.range.end; ++at) {
        const auto [role, index] = tree.references[at];
        const Symbol* symbol = tree.symbolAt(at);
        if (role == Reference::Role::Callee && (symbol ? symbol->kind == Symbol::Kind::Function
                                                       : wordsOf("unfolded functions").contains(tree.tokens[at].text)))
            return false;
        // The length of any array is a constant.
        const bool isMeasured = tree.tokens[at + 1] == "." && tree.tokens[at + 2] == "length";
        if (role == Reference::Role::Variable && !isMeasured && symbol &&
            (symbol->storage != Storage::Const || demoted.contains(symbol)))
            return false;
    }
    return true;
}

}  // namespace

void simplifyGlobals(const SyntaxTree& tree, Edits& edits) {
    for (const Node& node : tree.nodes) {
        const Token& word = tree.tokens[node.token];
        const bool isPrecision = word == "lowp" || word == "mediump" || word == "highp";
        if (node.kind == NodeKind::Precision || (node.kind == NodeKind::Qualifier && isPrecision))
            edits.erase(node.range);
    }
    std::set<const Symbol*> demoted;
    // Between definitions there can only be spare semicolons.
    size_t end = 0;
    for (const size_t index : tree.definitions) {
        const Node& definition = tree.nodes[index];
        edits.erase({std::exchange(end, definition.range.end), definition.range.begin});
        const size_t constant = keepUniformAndConst(tree, definition, edits);
        if (definition.kind == NodeKind::InterfaceBlock) dissolveBlock(tree, definition, edits);
        if (definition.kind == NodeKind::Function) continue;
        const std::vector<const Symbol*> globals = tree.globalsOf(definition);
        if (globals.empty()) edits.erase(definition.range);
        if (constant != none && !isFolded(tree, definition, demoted)) {
            edits.erase({constant, constant + 1});
            demoted.insert(globals.begin(), globals.end());
        }
        // A uniform's initializer becomes its parameter's default.
        for (const Symbol* symbol : globals) {
            if (symbol->storage == Storage::Uniform && !symbol->initializer.empty())
                edits.erase({symbol->initializer.begin - 1, symbol->initializer.end});
        }
    }
    edits.erase({end, tree.tokens.size() - 1});
}

}  // namespace kiln::glsl
