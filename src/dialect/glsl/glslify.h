// glslify's modules: `#pragma glslify: NAME = require(PATH, NAME=VALUE...)` and `#pragma glslify: export(NAME)`.
// A module is included where it is first required, and its globals then get a suffix of their own.
#pragma once

#include <map>

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

class GlslifyModules {
public:
    // Reads the file that `from` names.
    using Finder = std::function<SourceFile(const std::string& name, const SourceFile& from)>;

    explicit GlslifyModules(Finder find) : find_(std::move(find)) {}

    // As PreprocessOptions::pragma.
    std::shared_ptr<const SourceFile> obey(std::span<const Token> pragma);
    // Renames what modules declare, and binds what they import.
    void link(Tokens& preprocessed) const;

private:
    using Bindings = std::map<std::string, std::string>;

    struct Import {
        size_t module = 0;
        Location location;
    };

    struct Module {
        // An object of its own for each set of bindings, by which its tokens are known.
        std::shared_ptr<const SourceFile> file;
        // Each value is code in the importer's names.
        Bindings bindings;
        size_t importer = 0;
        std::optional<Token> exported;
        std::map<std::string, Import> imports;
    };

    size_t numberOf(const SourceFile* file) const;
    std::shared_ptr<const SourceFile> require(size_t importer, const Token& name, std::span<const Token> arguments);

    Finder find_;
    // The first is the shader itself, with all that it includes.
    std::vector<Module> modules_ = {Module()};
};

}  // namespace kiln::glsl
