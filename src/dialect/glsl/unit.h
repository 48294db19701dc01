#pragma once

#include <set>

#include "dialect/glsl/tokens.h"
#include "program/preprocess.h"

namespace kiln::glsl {

enum class Storage { Plain, Uniform, In, Out, Varying, Function };

// Something declared outside any function.
struct Declaration {
    // As the user wrote it, and as it is in the GLSL that Kiln compiles.
    std::string name;
    std::string compiledName;
    std::string type;
    Storage storage = Storage::Plain;
    // What stands between its brackets, and after its equals sign.
    std::string arrayLength;
    std::string initializer;
    // Of a function.
    int parameterCount = 0;
    // Whether its parameters are all floats, or all the same kind of float vector, as a built-in function's are.
    bool takesAlikeFloats = false;
    Location location;
};

// A user's shader after the preprocessor, in any GLSL from WebGL 1 on, rewritten as GLSL 4.50 that a host can wrap:
// - `main` is kiln_main and gl_FragColor is kiln_FragColor.
// - Varyings and outputs are plain globals.
// - Names that later versions of GLSL took for themselves are changed.
// - Local variables are set to zero where they are declared.
class Unit {
public:
    // With a `suffix`, every global that is not a uniform gets it, so that two units can share a shader.
    explicit Unit(const GlslText& preprocessed, std::string_view suffix = {});

    const GlslText& glsl() const { return glsl_; }
    const std::vector<Declaration>& declarations() const { return declarations_; }
    const Declaration* find(std::string_view name) const;
    bool mentions(std::string_view name) const { return identifiers_.contains(name); }
    // Whether the host is expected to declare it.
    bool needs(std::string_view name) const { return mentions(name) && !find(name); }
    // Whether the user wrote this function, even if a syntax error above it hides it from find(). The compiler names
    // such an error; but it would blame the host's code for a bracket left open, so this fails at one.
    bool hasEntry(const std::string& name) const;

private:
    GlslText glsl_;
    std::vector<Declaration> declarations_;
    std::set<std::string, std::less<>> identifiers_;
};

// What a Unit calls a variable that its host declares.
std::string compiledNameOf(const std::string& name);

// Undoes a Unit's renaming, in a name or a message.
std::string withWrittenNames(std::string_view text);

}  // namespace kiln::glsl
