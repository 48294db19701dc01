#include <map>

#include "glsl/parser.h"

namespace kiln::glsl {

bool Parser::isAtQualifier() const {
    const std::string& word = peek().text;
    if (!wordsOf("qualifiers").contains(word) || lookUp(word) != none) return false;
    return wordsOf("keywords").contains(word) || (word == "layout" ? peek(1) == "(" : peek(1).isName());
}

size_t Parser::skipArraySizes(size_t ahead) const {
    for (int depth = 0; peek(ahead).kind != Token::Kind::End && (depth > 0 || peek(ahead) == "["); ++ahead)
        depth += peek(ahead) == "[" ? 1 : peek(ahead) == "]" ? -1 : 0;
    return ahead;
}

bool Parser::isAtDeclaration() const {
    if (isAtQualifier() || peek() == "struct" || peek() == "precision") return true;
    if (!peek().isName()) return false;
    const size_t symbol = lookUp(peek().text);
    const bool isType =
        symbol == none ? isBuiltInType(peek().text) : tree_.symbols[symbol].kind == Symbol::Kind::Structure;
    if (isType) return peek(skipArraySizes(1)) != "(";
    // The type may be misspelt, or come from another module.
    return symbol == none && peek(1).isName() && !wordsOf("keywords").contains(peek().text);
}

Storage Parser::qualifiers(Children& children) {
    static const std::map<std::string_view, Storage> storages = {
        {"const", Storage::Const},  {"uniform", Storage::Uniform}, {"in", Storage::In},
        {"attribute", Storage::In}, {"out", Storage::Out},         {"varying", Storage::Varying},
        {"buffer", Storage::Buffer}};
    Storage storage = Storage::Plain;
    while (isAtQualifier()) {
        const size_t begin = at_++;
        const std::string& word = tree_.tokens[begin].text;
        if (storages.contains(word)) storage = storages.at(word);
        if (word == "layout") {
            open("(");
            do {
                if (!peek().isName()) failExpecting("a layout qualifier");
                ++at_;
                if (take("=")) binary(1);
            } while (take(","));
            close(")", "',' or ");
        }
        children.push_back(addNode(Kind::Qualifier, begin, begin));
    }
    return storage;
}

TokenRange Parser::arraySizes(Children& children) {
    const size_t begin = at_;
    while (peek() == "[") {
        open("[");
        if (peek() != "]") children.push_back(assignment());
        close("]");
    }
    return {begin, at_};
}

size_t Parser::type(Symbol& declared) {
    if (peek() == "struct") return structure(declared);
    const size_t begin = at_;
    declared.type = peek().text;
    if (!peek().isName() || (wordsOf("keywords").contains(declared.type) && !isBuiltInType(declared.type)))
        failExpecting("a type");
    const size_t symbol = lookUp(declared.type);
    const bool isStructure = symbol != none && tree_.symbols[symbol].kind == Symbol::Kind::Structure;
    if (!isStructure && !isBuiltInType(declared.type) && wordsOf("keywords").contains(peek(1).text))
        failAt(peek().locate(), "syntax error: '{}' is neither a type nor a qualifier", declared.type);
    tree_.references[at_++] = {Role::Type, isStructure ? symbol : none};
    Children sizes;
    declared.arraySize = arraySizes(sizes);
    return addNode(Kind::Type, begin, begin, std::move(sizes));
}

size_t Parser::structure(Symbol& declared) {
    const size_t begin = at_++;
    const size_t name = peek() == "{" ? none : takeNewName();
    Children children;
    members(children, Symbol::Kind::Member, Storage::Plain);
    if (name != none) declared.type = tree_.symbols[declare({.kind = Symbol::Kind::Structure, .token = name})].name;
    declared.arraySize = arraySizes(children);
    return addNode(Kind::Structure, begin, begin, std::move(children));
}

void Parser::members(Children& children, Symbol::Kind kind, Storage storage) {
    open("{");
    while (peek() != "}") {
        if (!take(";")) children.push_back(declaration(kind, storage));
    }
    close("}");
}

size_t Parser::declaration(Symbol::Kind kind, Storage storage) {
    const size_t begin = at_;
    Children children;
    if (take("precision")) {
        qualifiers(children);
        Symbol ignored;
        type(ignored);
        expect(";");
        return addNode(Kind::Precision, begin, begin);
    }
    Symbol common{.kind = kind, .storage = qualifiers(children)};
    if (common.storage == Storage::Plain) common.storage = storage;
    if (!children.empty()) {
        if (peek().isName() && peek() != "struct" && peek(1) == "{")
            return interfaceBlock(begin, std::move(children), common.storage);
        if (tree_.tokens[begin] == "invariant" && peek(1) == ";") ++at_;
        if (take(";")) return addNode(Kind::Declaration, begin, begin, std::move(children));
    }
    children.push_back(type(common));
    if (kind != Symbol::Kind::Member && peek().isName() && peek(1) == "(")
        return function(begin, std::move(children), std::move(common));
    // What follows a structure that lacks its semicolon is the next declaration.
    if (tree_.nodes[children.back()].kind == Kind::Structure && isAtDeclaration()) failExpecting("';'");
    if (peek() != ";" && peek() != ",") children.push_back(declarator(common));
    while (take(",")) children.push_back(declarator(common));
    expect(";");
    return addNode(Kind::Declaration, begin, begin, std::move(children));
}

// The members of a block that has no name of its own are global variables.
size_t Parser::interfaceBlock(size_t begin, Children children, Storage storage) {
    const size_t name = takeNewName();
    size_t ahead = 0;
    while (peek(ahead) != "}" && peek(ahead).kind != Token::Kind::End) ++ahead;
    if (peek(ahead + 1) == ";") {
        members(children, Symbol::Kind::Variable, storage);
    } else {
        members(children, Symbol::Kind::Member, Storage::Plain);
        declare({.kind = Symbol::Kind::Structure, .token = name});
        children.push_back(declarator({.type = tree_.tokens[name].text, .storage = storage}));
    }
    expect(";");
    return addNode(Kind::InterfaceBlock, begin, name, std::move(children));
}

// A name is in scope only after its initializer.
size_t Parser::declarator(Symbol symbol) {
    symbol.token = takeNewName();
    const size_t name = symbol.token;
    Children children;
    if (peek() == "[") symbol.arraySize = arraySizes(children);
    if (symbol.kind == Symbol::Kind::Variable && take("=")) {
        children.push_back(initializer());
        symbol.initializer = tree_.nodes[children.back()].range;
    }
    declare(std::move(symbol));
    return addNode(Kind::Declarator, name, name, std::move(children));
}

size_t Parser::initializer() {
    if (peek() != "{") return assignment();
    const size_t begin = at_;
    Children items;
    open("{");
    do {
        items.push_back(initializer());
    } while (take(",") && peek() != "}");
    close("}", "',' or ");
    return addNode(Kind::List, begin, begin, std::move(items));
}

size_t Parser::function(size_t begin, Children children, Symbol symbol) {
    const bool isNested = !openBrackets_.empty();
    symbol.kind = Symbol::Kind::Function;
    symbol.token = takeNewName();
    const size_t name = symbol.token;
    const size_t index = declare(std::move(symbol));
    std::vector<std::string> types;
    enterScope();
    open("(");
    if (peek() == "void" && peek(1) == ")") ++at_;
    if (peek() != ")") {
        do {
            children.push_back(parameter(types));
        } while (take(","));
    }
    close(")", "',' or ");
    tree_.symbols[index].parameterTypes = std::move(types);
    if (peek() == "{" && isNested) failUnclosed(openBrackets_.back());
    if (peek() == "{") {
        children.push_back(block());
    } else if (!take(";")) {
        failExpecting("'{' or ';'");
    }
    leaveScope();
    return addNode(Kind::Function, begin, name, std::move(children));
}

size_t Parser::parameter(std::vector<std::string>& types) {
    const size_t begin = at_;
    Children children;
    Symbol symbol{.kind = Symbol::Kind::Parameter, .storage = qualifiers(children)};
    if (peek().isName() && !isBuiltInType(peek().text) && lookUp(peek().text) == none &&
        (peek(1) == "," || peek(1) == ")"))
        failAt(peek().locate(), "syntax error: the parameter '{}' has no type", peek().text);
    children.push_back(type(symbol));
    types.push_back(symbol.type);
    if (peek().isName()) children.push_back(declarator(std::move(symbol)));
    return addNode(Kind::Parameter, begin, begin, std::move(children));
}

}  // namespace kiln::glsl
