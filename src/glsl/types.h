// The type of each expression of a shader that glslang has accepted, and the overload that each call means.
#pragma once

#include <map>

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

struct Type {
    // Numbers are in the order of GLSL's implicit conversions. A structure, a sampler or anything rarer is Named.
    enum class Element { Void, Bool, Int, Uint, Float, Named };

    Element element = Element::Void;
    int rows = 1;
    int columns = 1;
    std::string name;
    bool isArray = false;
    // What stands between its brackets. If nothing does, its initializer has given `count`.
    TokenRange length;
    size_t count = 0;

    bool isNumeric() const { return !isArray && element != Element::Void && element != Element::Named; }
    bool isScalar() const { return isNumeric() && rows == 1; }
    bool isVector() const { return isNumeric() && rows > 1 && columns == 1; }
    bool isMatrix() const { return isNumeric() && columns > 1; }
    bool isSampler() const { return name.starts_with("sampler"); }
    Type with(Element other) const { return {other, rows, columns}; }
    // The lengths of arrays are not compared.
    bool operator==(const Type& other) const;
};

Type typeNamed(const std::string& name);

class Types {
public:
    explicit Types(const SyntaxTree& tree);

    // Of an expression, a Type, a Declarator or a Parameter; of a Function, what it returns.
    const Type& of(size_t node) const { return nodes_[node]; }
    const Type& ofSymbol(size_t symbol) const { return symbols_[symbol]; }
    // Of a Call or a Function: the first Function node that declares the same overload. `none` if it is built in.
    size_t functionOf(size_t node) const;
    // The Parameter nodes.
    std::vector<size_t> parametersOf(size_t function) const;
    // The symbols of a structure's members. There are none if no structure has the name.
    std::vector<size_t> membersOf(const std::string& structure) const;
    // Of the structure that a Call constructs. Null for any other call.
    const std::vector<size_t>* membersConstructedBy(size_t call) const;

private:
    Type infer(size_t index);
    Type inferCall(size_t index);
    Type inferMember(const Node& node) const;
    Type inferBinary(const Node& node) const;
    void addFunction(size_t index);
    void addStructure(const Node& node);
    size_t resolve(const Node& call) const;

    const SyntaxTree& tree_;
    std::vector<Type> nodes_;
    std::vector<Type> symbols_;
    std::map<size_t, size_t> functions_;
    std::multimap<std::string, size_t> overloads_;
    // The symbols of the members, by the name of the latest structure and by call.
    std::map<std::string, std::vector<size_t>> structures_;
    std::map<size_t, std::vector<size_t>> constructed_;
};

}  // namespace kiln::glsl
