#pragma once

#include "dialect/directives.h"
#include "dialect/glsl/folders.h"
#include "dialect/glsl/unit.h"

namespace kiln::glsl {

// The GLSL that a dialect puts around the user's.
struct Wrapper {
    std::string before;
    std::string after;
    // Uniforms that the host knows: type, name and what feeds each. One is declared only if the shader needs it.
    struct HostUniform {
        std::string type;
        std::string name;
        Expression value;
    };
    std::vector<HostUniform> uniforms;
};

// What the GLSL dialects have in common: reading sources, compiling passes, and making parameters of loose uniforms.
class ProgramBuilder {
public:
    ProgramBuilder(const SourceFile& source, const LoadOptions& options, std::string kind, std::string entry);

    Program& program() { return program_; }
    const Folders& folders() const { return folders_; }
    const LoadOptions& options() const { return options_; }

    // Takes in the @param lines of another file of the shader.
    void addDirectivesOf(const SourceFile& source);
    Unit read(const SourceFiles& files, std::vector<std::string> defines = {}, std::string_view suffix = {});

    // Uniforms are fed by the host, by a parameter that the Program already has, or else by a new one. Textures are
    // left for the dialect to wire.
    Pass compile(std::string name, const Unit& unit, const Wrapper& wrapper, const GlslText& companion = {});

    // Makes `use` read an input, which is added unless there is one of its name.
    void wire(TextureUse& use, const Input& input);

    // Ends the passes with one that shows `target`.
    void show(const std::string& target);

    Program finish();

private:
    SourceFile resolveInclude(const IncludeRequest& request) const;
    std::string declareNeeded(const Unit& unit, const Wrapper& wrapper) const;
    void feed(Uniform& uniform, const Pass& pass, const Unit& unit, const Wrapper& wrapper);

    const LoadOptions& options_;
    Folders folders_;
    Directives directives_;
    Program program_;
};

// "float", "vec3", "mat2" and so on, for a type that is not an array.
std::string glslName(const ValueType& type);
// Nothing for a sampler or a structure.
std::optional<ValueType> valueTypeNamed(std::string_view name);

}  // namespace kiln::glsl
