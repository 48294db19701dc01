#pragma once

#include "dialect/metal/sound_script.h"
#include "metal/library.h"
#include "metal/print/glsl.h"
#include "program/program.h"

namespace kiln::metal {

inline Type floats(int lanes) {
    return numeric(Element::Float, lanes);
}

// Builds one pass of a Program around calls to a library's functions, and remembers what feeds each uniform.
class PassBuilder {
public:
    PassBuilder(Library& library, Program& program, Precision precision = Precision::Single);

    Builder& code() { return builder_; }
    Lowering& lowering() { return lowering_; }
    Program& program() { return program_; }
    Library& library() { return library_; }
    std::deque<Texture>& textures() { return textures_; }

    Expr signal(const std::string& name, const Type& type, const Source& source);
    // The size of the output in pixels, as a float2.
    Expr pixels();
    // Adds the parameter to the Program, under a longer name if its own is taken by one of another `owner`.
    Expr parameter(Parameter parameter, const Type& type, const std::string& owner);
    // Adds the input to the Program. Without one, the texture reads as transparent.
    Texture& texture(const std::string& name, std::optional<StandIn> standIn);

    // `shade` emits the code for one pixel, given its centre from the bottom left, and returns a colour.
    Pass build(std::string name, const std::function<Expr(const Expr& pixel)>& shade);

    // `sample` emits the code for one sample, given its time. It may use parameters, but no signals.
    SoundScript buildScript(const std::function<Expr(const Expr& time)>& sample);

    // The same pixel from the top left.
    Expr fromTop(const Expr& pixel);
    // With 0 for missing colours and 1 for a missing alpha. Throws if it is not a colour.
    Expr asColor(const Value& result, const Signature& function);

private:
    void settleMeasures(const Variable& pixel);
    void connect(Pass& pass, const PrintedGlsl& glsl) const;

    Library& library_;
    Program& program_;
    Precision precision_;
    Module module_;
    Builder builder_{module_};
    Lowering lowering_;
    std::deque<Texture> textures_;
    std::map<const Variable*, decltype(Uniform::feed)> feeds_;
    std::map<std::string, Expr> parameters_;
    Expr pixels_;
};

}  // namespace kiln::metal
