// A shader's syntax, with each name bound to its declaration. Nodes, symbols and scopes refer to one another and to
// tokens by index, and every token keeps its place in the user's files. Types are not worked out, so a call is bound to
// the latest function of its name that takes as many arguments.
#pragma once

#include "glsl/token.h"
#include "glsl/words.h"

namespace kiln::glsl {

inline constexpr size_t none = static_cast<size_t>(-1);

struct TokenRange {
    size_t begin = 0;
    size_t end = 0;

    bool empty() const { return begin == end; }
};

struct Node {
    // Each comment lists the children, and then says which token is Node::token if that is not the first.
    enum class Kind {
        Function,        // qualifiers, type, parameters, a body unless it is a prototype; the name
        Declaration,     // qualifiers, type or structure, declarators; only qualifiers in `invariant x;`
        InterfaceBlock,  // qualifiers, declarations of members, a declarator if it has a name; the block's name
        Precision,
        Qualifier,
        Type,        // array sizes
        Structure,   // declarations of members
        Parameter,   // qualifiers, type, a declarator if it has a name
        Declarator,  // array sizes, an initializer
        Block,       // statements
        If,          // condition, one or two statements
        Loop,        // whatever it has of start, condition and step, and its body, as they are written
        Switch,      // value, block
        Case,        // value, unless it is `default`
        Jump,        // the value of a `return`
        Statement,   // an expression, unless it is empty
        Name,
        Literal,
        Call,         // the type if it is an array's constructor, arguments
        Member,       // object; the member, or the method `length`
        Index,        // array, index; the bracket
        Unary,        // operand; the operator, before or after it
        Binary,       // two operands; the operator, which may be a comma
        Assignment,   // target, value; the operator
        Conditional,  // three operands; the question mark
        Group,        // what is in round brackets
        List,         // initializers in braces
    };

    Kind kind = Kind::Name;
    TokenRange range;
    size_t token = 0;
    std::vector<size_t> children;
    size_t parent = none;
};

enum class Storage { Plain, Const, Uniform, In, Out, Varying, Buffer };

struct Symbol {
    enum class Kind { Variable, Parameter, Function, Structure, Member };

    Kind kind = Kind::Variable;
    std::string name;
    // Of a function, what it returns. Empty for a structure with no name.
    std::string type;
    Storage storage = Storage::Plain;
    size_t token = 0;
    // 0 is the global scope.
    size_t scope = 0;
    // With the brackets, whether they follow the name or the type.
    TokenRange arraySize;
    TokenRange initializer;
    std::vector<std::string> parameterTypes;
    // It is declared in the body of a loop.
    bool isInLoop = false;

    bool isGlobal() const { return scope == 0 && kind != Kind::Member; }
};

struct Scope {
    size_t parent = none;
    TokenRange range;
};

// What a token means as a name.
struct Reference {
    enum class Role { NotName, Declares, Variable, Callee, Type, Member };

    Role role = Role::NotName;
    // `none` for a member after a dot, for what is built in, and for what the host must declare.
    size_t symbol = none;
};

struct SyntaxTree {
    // The last is of Kind::End.
    Tokens tokens;
    // One for each token.
    std::vector<Reference> references;
    // Children come before their parents.
    std::vector<Node> nodes;
    // The nodes outside any other, in order.
    std::vector<size_t> definitions;
    std::vector<Symbol> symbols;
    std::vector<Scope> scopes;

    std::span<const Token> tokensOf(TokenRange range) const;
    const Node& child(const Node& node, size_t index) const { return nodes[node.children[index]]; }
    // Null if the token is bound to none.
    const Symbol* symbolAt(size_t token) const;
    const Symbol* findGlobal(std::string_view name) const;
    // The global symbols that a definition declares.
    std::vector<const Symbol*> globalsOf(const Node& definition) const;
    // The variables, functions and types that are used within the range and declared nowhere.
    Words unboundNames(TokenRange range) const;
    Words unboundNames() const { return unboundNames({0, tokens.size()}); }
};

// The global names that the definitions of `roots` use, directly or not, with `roots` themselves.
Words namesReachedFrom(const SyntaxTree& tree, Words roots);
// The definitions that declare any of them, in order.
std::vector<const Node*> definitionsReachedFrom(const SyntaxTree& tree, Words roots);
// The global variables that have an initializer, which runs whether or not they are used.
Words initializedGlobals(const SyntaxTree& tree);

// Fails at the first syntax error. A name may be any word that is not a keyword of WebGL 1.
SyntaxTree parse(Tokens preprocessed);

}  // namespace kiln::glsl
