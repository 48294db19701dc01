#include "publish/port/usage.h"

#include <algorithm>

#include "publish/port/written_shader.h"

namespace kiln::port {

using glsl::Node;
using glsl::none;

bool isWrittenBack(const glsl::SyntaxTree& tree, size_t parameter) {
    return std::ranges::any_of(tree.nodes[parameter].children, [&](size_t child) {
        const glsl::Token& word = tree.tokens[tree.nodes[child].token];
        return tree.nodes[child].kind == Node::Kind::Qualifier && (word == "out" || word == "inout");
    });
}

bool hasMetalConstructor(const glsl::Type& type, const std::vector<glsl::Type>& arguments) {
    if (!type.isMatrix()) return std::ranges::none_of(arguments, &glsl::Type::isMatrix);
    const auto isColumn = [&](const glsl::Type& argument) { return argument.isVector() && argument.rows == type.rows; };
    return std::ranges::all_of(arguments, &glsl::Type::isScalar) || std::ranges::all_of(arguments, isColumn) ||
           arguments[0] == type;
}

Usage::Usage(const glsl::SyntaxTree& tree, const glsl::Types& types)
    : tree_(tree), types_(types), definitions_(tree.nodes.size()) {
    for (size_t node = tree.nodes.size(); node-- > 0;)
        definitions_[node] = tree.nodes[node].parent == none ? node : definitions_[tree.nodes[node].parent];
    for (size_t node = 0; node < tree.nodes.size(); ++node) contents_[definitions_[node]].push_back(node);
    findWrites();
    for (const size_t definition : tree.definitions) {
        const Node& node = tree.nodes[definition];
        if (node.kind != Node::Kind::Function) {
            classify(definition);
            continue;
        }
        ofFunction_.emplace(types.functionOf(definition), definition);
        if (tree.tokens[node.token] == wrapperName) wrapper_ = definition;
    }
    reach(wrapper_);
    findNeeds(wrapper_);
    for (const size_t definition : used_) {
        if (tree.nodes[definition].kind == Node::Kind::Function) findNeeds(types.functionOf(definition));
    }
    chooseBundle();
}

void Usage::chooseBundle() {
    constexpr size_t mostOneByOne = 4;
    std::set<size_t> numbers;
    for (const auto& [function, needs] : needs_) {
        for (const auto& need : needs) {
            if (function != wrapper_ && kindOf(need.first) == GlobalKind::Local &&
                types_.ofSymbol(need.first).isNumeric())
                numbers.insert(need.first);
        }
    }
    // The structure is made after the last of its variables, so no initializer can pass it.
    for (size_t node = 0; node < tree_.nodes.size(); ++node) {
        const size_t definition = definitions_[node];
        if (!isUsed(definition) || tree_.nodes[definition].kind == Node::Kind::Function ||
            types_.functionOf(node) == none)
            continue;
        for (const auto& need : needsOf(node)) numbers.erase(need.first);
    }
    if (numbers.size() > mostOneByOne) bundled_ = std::move(numbers);
}

size_t Usage::symbolNamed(std::string_view global) const {
    const glsl::Symbol* symbol = tree_.findGlobal(global);
    return symbol ? symbol - tree_.symbols.data() : none;
}

std::optional<GlobalKind> Usage::kindOf(size_t symbol) const {
    const auto found = kinds_.find(symbol);
    return found == kinds_.end() ? std::nullopt : std::optional(found->second);
}

size_t Usage::globalUsedBy(size_t node) const {
    const size_t token = tree_.nodes[node].token;
    if (tree_.nodes[node].kind == Node::Kind::Jump && tree_.tokens[token] == "discard")
        return symbolNamed(discardedName);
    const glsl::Symbol* symbol = tree_.symbolAt(token);
    const bool isUse = symbol && symbol->isGlobal() && symbol->kind != glsl::Symbol::Kind::Function &&
                       tree_.references[token].role != glsl::Reference::Role::Declares;
    return isUse ? tree_.references[token].symbol : none;
}

void Usage::findWrites() {
    const auto noteWrite = [&](size_t place) {
        while (!tree_.nodes[place].children.empty()) place = tree_.nodes[place].children[0];
        writingNodes_.insert(place);
        writtenSymbols_.insert(globalUsedBy(place));
    };
    for (size_t index = 0; index < tree_.nodes.size(); ++index) {
        const Node& node = tree_.nodes[index];
        const glsl::Token& token = tree_.tokens[node.token];
        if (node.kind == Node::Kind::Jump && token == "discard") noteWrite(index);
        if (node.kind == Node::Kind::Assignment || (node.kind == Node::Kind::Unary && (token == "++" || token == "--")))
            noteWrite(node.children[0]);
        if (node.kind != Node::Kind::Call) continue;
        if (types_.functionOf(index) == none) {
            if (token == "modf" || token == "frexp") noteWrite(node.children.back());
            continue;
        }
        const std::vector<size_t> parameters = types_.parametersOf(types_.functionOf(index));
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (isWrittenBack(tree_, parameters[i])) noteWrite(node.children[i]);
        }
    }
}

// What a variable must at least be, if this node is part of its declaration.
GlobalKind Usage::kindNeededFor(size_t index) const {
    const Node& node = tree_.nodes[index];
    if (const std::optional<GlobalKind> used = kindOf(globalUsedBy(index)))
        return used == GlobalKind::Given ? GlobalKind::Local : *used;
    std::vector<glsl::Type> operands;
    operands.reserve(node.children.size());
    for (const size_t child : node.children) operands.push_back(types_.of(child));
    if (node.kind == Node::Kind::Call) {
        if (types_.functionOf(index) != none) return GlobalKind::Local;
        const bool isConstructor =
            types_.of(index).isArray || types_.membersConstructedBy(index) ||
            (glsl::isBuiltInType(tree_.tokens[node.token].text) && hasMetalConstructor(types_.of(index), operands));
        return isConstructor ? GlobalKind::Constant : GlobalKind::Computed;
    }
    const bool isOperation =
        node.kind == Node::Kind::Binary || node.kind == Node::Kind::Unary || node.kind == Node::Kind::Index;
    const auto isClass = [](const glsl::Type& type) { return type.isMatrix() || type.isArray; };
    return isOperation && std::ranges::any_of(operands, isClass) && !types_.of(index).isScalar() ? GlobalKind::Computed
                                                                                                 : GlobalKind::Constant;
}

void Usage::classify(size_t declaration) {
    std::vector<size_t> variables;
    GlobalKind kind = GlobalKind::Constant;
    for (const glsl::Symbol* symbol : tree_.globalsOf(tree_.nodes[declaration])) {
        const size_t index = symbol - tree_.symbols.data();
        ofSymbol_[index] = declaration;
        if (symbol->kind != glsl::Symbol::Kind::Variable) continue;
        variables.push_back(index);
        if (symbol->initializer.empty() || writtenSymbols_.contains(index)) kind = GlobalKind::Local;
    }
    for (const size_t node : contents_.at(declaration)) kind = std::max(kind, kindNeededFor(node));
    for (const size_t variable : variables)
        kinds_[variable] = tree_.symbols[variable].storage == glsl::Storage::Uniform ? GlobalKind::Given : kind;
}

void Usage::reach(size_t definition) {
    for (std::vector<size_t> pending = {definition}; !pending.empty();) {
        const size_t next = pending.back();
        pending.pop_back();
        if (!used_.insert(next).second) continue;
        for (const size_t node : contents_.at(next)) {
            if (const size_t symbol = globalUsedBy(node); symbol != none) {
                usedSymbols_.insert(symbol);
                pending.push_back(ofSymbol_.at(symbol));
            }
            for (auto [each, end] = ofFunction_.equal_range(types_.functionOf(node)); each != end; ++each)
                pending.push_back(each->second);
        }
    }
}

const Usage::Needs& Usage::findNeeds(size_t function) {
    const auto [known, isNew] = needs_.try_emplace(function);
    Needs& needs = known->second;
    for (auto [each, end] = ofFunction_.equal_range(function); isNew && each != end; ++each) {
        for (const size_t node : contents_.at(each->second)) {
            const size_t symbol = globalUsedBy(node);
            if (kindOf(symbol) >= GlobalKind::Given) needs[symbol] |= writingNodes_.contains(node);
            if (tree_.nodes[node].kind != Node::Kind::Call || types_.functionOf(node) == none) continue;
            for (const auto& [needed, isWritten] : findNeeds(types_.functionOf(node))) needs[needed] |= isWritten;
        }
    }
    return needs;
}

}  // namespace kiln::port
