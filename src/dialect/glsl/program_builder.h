#pragma once

#include "dialect/directives.h"
#include "dialect/glsl/source_reader.h"
#include "dialect/glsl/unit.h"

namespace kiln::glsl {

// The GLSL that goes around the user's in one pass.
struct Wrapper {
    std::string before;
    std::string after;
    // Besides the host's. One whose name begins with kiln_ is always declared.
    std::vector<HostUniform> uniforms;
};

// kiln_size, the pixels of the pass's target.
HostUniform sizeUniform();

// What all hosts have in common: reading sources, compiling passes, and making parameters of loose uniforms.
class ProgramBuilder {
public:
    ProgramBuilder(const SourceFile& source, const LoadOptions& options, const Host& host);

    Program& program() { return program_; }
    const Host& host() const { return host_; }
    const Folders& folders() const { return reader_.folders(); }
    const LoadOptions& options() const { return options_; }

    // Takes in the @param lines of another file of the shader.
    void addDirectivesOf(const SourceFile& source);
    Unit read(const SourceFiles& files, const std::vector<std::string>& defines = {}, std::string_view suffix = {});

    // Uniforms are fed by the host, by a parameter that the Program already has, or else by a new one. Textures are
    // left for the caller to wire.
    Pass compile(std::string name, const Unit& unit, const Wrapper& wrapper, const GlslText& companion = {});

    // Makes `use` read an input, which is added unless there is one of its name.
    void wire(TextureUse& use, const Input& input);

    // Ends the passes with one that shows `target`.
    void show(const std::string& target);

    // For `kiln check`. Only the first word on a name is kept.
    void explain(Explanation explanation);
    void warnOnce(std::string message, const Location& location);

    Program finish();

private:
    std::string declareNeeded(const Unit& unit, const Wrapper& wrapper) const;
    const HostUniform* hostUniformFor(const std::string& name, const Unit& unit, const Wrapper& wrapper) const;
    void feed(Uniform& uniform, const Pass& pass, const Unit& unit, const Wrapper& wrapper);

    const LoadOptions& options_;
    const Host& host_;
    SourceReader reader_;
    Directives directives_;
    Program program_;
};

// "float", "vec3", "mat2" and so on, for a type that is not an array.
std::string glslName(const ValueType& type);
// Nothing for a sampler or a structure.
std::optional<ValueType> valueTypeNamed(std::string_view name);

}  // namespace kiln::glsl
