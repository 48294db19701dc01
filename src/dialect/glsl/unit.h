#pragma once

#include "dialect/glsl/modernize.h"
#include "glsl/preprocessor.h"

namespace kiln::glsl {

// A function or a variable that is declared outside any function.
struct Declaration {
    // As the user wrote it, and as it is in the GLSL that Kiln compiles.
    std::string name;
    std::string compiledName;
    std::string type;
    Storage storage = Storage::Plain;
    // What stands between its brackets, and after its equals sign.
    std::string arrayLength;
    std::string initializer;
    // Nothing for a variable.
    std::optional<std::vector<std::string>> parameterTypes;
    // The texts of the comments on its line that may speak of it, in order.
    std::vector<std::string> comments;
    SourcePlace place;

    bool isVarying() const { return storage == Storage::In || storage == Storage::Varying; }
};

// A user's shader: its syntax tree, and the same code as modernize.h leaves it.
class Unit {
public:
    // With a `suffix`, every global that is not a uniform gets it, so that two units can share a shader.
    explicit Unit(Preprocessed source, std::string_view suffix = {});

    const SyntaxTree& tree() const { return tree_; }
    // Each from its name on.
    const std::vector<Tokens>& directives() const { return directives_; }
    const GlslText& glsl() const { return glsl_; }
    const std::vector<Declaration>& declarations() const { return declarations_; }
    const Declaration* find(std::string_view name) const;
    // It is used and not declared, so the host is expected to declare it.
    bool needs(std::string_view name) const { return unbound_.contains(name) && !find(name); }
    bool mentions(std::string_view name) const { return unbound_.contains(name) || find(name); }

private:
    SyntaxTree tree_;
    std::vector<Tokens> directives_;
    Words unbound_;
    std::vector<Declaration> declarations_;
    GlslText glsl_;
};

}  // namespace kiln::glsl
