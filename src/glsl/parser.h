// Recursive descent over the union of GLSL's versions. Later versions took many words as keywords, so a word counts as
// a qualifier, a type or `switch` only where no declaration in scope has its name and what follows fits.
#pragma once

#include <unordered_map>

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

class Parser {
public:
    explicit Parser(Tokens tokens);
    SyntaxTree run();

private:
    using Kind = Node::Kind;
    using Role = Reference::Role;
    using Children = std::vector<size_t>;

    // Bounds the recursion that no bracket counts, as in `a = b = c` or `else if`.
    class Descent {
    public:
        explicit Descent(Parser& parser);
        ~Descent() { --parser_.depth_; }

    private:
        Parser& parser_;
    };

    // parser.cpp
    const Token& peek(size_t ahead = 0) const;
    bool take(std::string_view text);
    void expect(std::string_view text);
    void open(std::string_view bracket);
    // `others` are what could also have come, for the message.
    void close(std::string_view bracket, std::string_view others = {});
    [[noreturn]] void failExpecting(std::string_view what) const;
    [[noreturn]] void failUnclosed(size_t bracket) const;
    size_t addNode(Kind kind, size_t begin, size_t token, Children children = {});

    void enterScope();
    void leaveScope();
    size_t takeNewName();
    size_t declare(Symbol symbol);
    size_t lookUp(const std::string& name) const;
    size_t lookUpCallee(const std::string& name, size_t argumentCount) const;
    bool isAtKeyword(std::string_view word) const;

    // parse_declarations.cpp
    bool isAtQualifier() const;
    bool isAtDeclaration() const;
    size_t skipArraySizes(size_t ahead) const;
    Storage qualifiers(Children& children);
    TokenRange arraySizes(Children& children);
    size_t type(Symbol& declared);
    size_t structure(Symbol& declared);
    void members(Children& children, Symbol::Kind kind, Storage storage);
    size_t declaration(Symbol::Kind kind = Symbol::Kind::Variable, Storage storage = Storage::Plain);
    size_t interfaceBlock(size_t begin, Children children, Storage storage);
    size_t declarator(Symbol symbol);
    size_t initializer();
    size_t function(size_t begin, Children children, Symbol symbol);
    size_t parameter(std::vector<std::string>& types);

    // parse_statements.cpp
    size_t statement();
    size_t scopedStatement();
    size_t block();
    size_t simpleStatement();
    size_t condition();
    size_t bracketedCondition();
    size_t ifStatement();
    size_t loop();
    size_t jump();

    // parse_expressions.cpp
    size_t expression();
    size_t assignment();
    size_t binary(int lowestPrecedence);
    size_t unary();
    size_t postfix();
    size_t primary();
    size_t call(size_t begin, Children children);

    SyntaxTree tree_;
    size_t at_ = 0;
    int depth_ = 0;
    int loopDepth_ = 0;
    std::vector<size_t> openBrackets_;
    size_t scope_ = 0;
    // The symbols in scope by name, innermost last, and all of them in the order that they came.
    std::unordered_map<std::string, std::vector<size_t>> visible_;
    std::vector<size_t> inScope_;
};

}  // namespace kiln::glsl
