// What a shader uses, and what becomes of its global variables. Metal has none that can change, so those become
// variables of the entry point, and each function takes the ones that it needs as further arguments.
#pragma once

#include "glsl/types.h"

namespace kiln::port {

enum class GlobalKind {
    // It stays, in the constant address space.
    Constant,
    // A constant that Metal cannot work out while compiling. It becomes a function.
    Computed,
    // A uniform, which the entry point declares.
    Given,
    // Its declaration moves to the entry point.
    Local,
};

class Usage {
public:
    // By symbol: whether it is written.
    using Needs = std::map<size_t, bool>;

    Usage(const glsl::SyntaxTree& tree, const glsl::Types& types);

    bool isUsed(size_t definition) const { return used_.contains(definition); }
    bool isSymbolUsed(size_t symbol) const { return usedSymbols_.contains(symbol); }
    // Nothing unless it is a global variable.
    std::optional<GlobalKind> kindOf(size_t symbol) const;
    // The Given and Local variables that a Function node needs, itself or for what it calls.
    const Needs& needsOf(size_t function) const { return needs_.at(types_.functionOf(function)); }
    // Where a function would take too many variables, the numbers among them travel together, in one structure.
    const std::set<size_t>& bundled() const { return bundled_; }
    // The definition that a node is part of.
    size_t definitionOf(size_t node) const { return definitions_[node]; }
    size_t wrapper() const { return wrapper_; }
    size_t symbolNamed(std::string_view global) const;

private:
    void findWrites();
    void classify(size_t declaration);
    GlobalKind kindNeededFor(size_t node) const;
    void reach(size_t definition);
    const Needs& findNeeds(size_t function);
    void chooseBundle();
    size_t globalUsedBy(size_t node) const;

    const glsl::SyntaxTree& tree_;
    const glsl::Types& types_;
    size_t wrapper_ = glsl::none;
    std::vector<size_t> definitions_;
    // The nodes of each definition, and the definitions of each function and of each other symbol.
    std::map<size_t, std::vector<size_t>> contents_;
    std::multimap<size_t, size_t> ofFunction_;
    std::map<size_t, size_t> ofSymbol_;
    std::set<size_t> writingNodes_;
    std::set<size_t> writtenSymbols_;
    std::map<size_t, GlobalKind> kinds_;
    std::set<size_t> used_;
    std::set<size_t> usedSymbols_;
    std::map<size_t, Needs> needs_;
    std::set<size_t> bundled_;
};

// It is `out` or `inout`.
bool isWrittenBack(const glsl::SyntaxTree& tree, size_t parameter);
// Whether Metal's own constructor of a vector or a matrix takes these arguments, once vectors have been fitted.
bool hasMetalConstructor(const glsl::Type& type, const std::vector<glsl::Type>& arguments);

}  // namespace kiln::port
