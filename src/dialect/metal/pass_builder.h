#pragma once

#include "dialect/metal/draft.h"
#include "dialect/metal/sound_script.h"
#include "metal/print/glsl.h"
#include "program/program.h"

namespace kiln::metal {

inline Type floats(int lanes) {
    return numeric(Element::Float, lanes);
}

// Builds one pass of a Program around calls to a library's functions, and remembers what feeds each uniform.
class PassBuilder {
public:
    explicit PassBuilder(Draft& draft, Precision precision = Precision::Single);

    Builder& code() { return builder_; }
    Lowering& lowering() { return lowering_; }
    Program& program() { return program_; }
    Draft& draft() { return draft_; }
    Library& library() { return draft_.library; }
    Module& module() { return module_; }
    std::deque<Texture>& textures() { return textures_; }

    Expr signal(const std::string& name, const Type& type, const Source& source);
    Expr uniform(const std::string& name, const Type& type, const kiln::Expression& value);
    // The size of the output in pixels, as a float2.
    Expr pixels();
    // Adds the parameter to the Program, under a longer name if its own is taken by one of another `owner`. Passes
    // share one that has the same name and type.
    Expr parameter(Parameter parameter, const Type& type, const std::string& owner);
    // The name of the parameter that an expression from parameter() reads.
    const std::string& nameOfParameter(const Expr& parameter) const;
    // Adds the input to the Program. Without one, the texture is the Resource of that name, or else transparent.
    Texture& texture(const std::string& name, std::optional<StandIn> standIn);
    // One variable serves all arguments that may write the resource, and another those that may not.
    Variable& memory(const Resource& resource, bool isWritable);

    // `shade` emits the code for one pixel, given its centre from the bottom left, and returns a colour.
    Pass build(std::string name, const std::function<Expr(const Expr& pixel)>& shade);

    // `position` is the variable that holds each thread's place in the grid.
    Pass buildCompute(std::string name, const Function& main, const Variable& position, const Grid& grid);

    // `sample` emits the code for one sample, given its time. It may use parameters, but no signals.
    SoundScript buildScript(const std::function<Expr(const Expr& time)>& sample);

    // The same pixel from the top left.
    Expr fromTop(const Expr& pixel);
    // With 0 for missing colours and 1 for a missing alpha. Throws if it is not a colour.
    Expr asColor(const Value& result, const Signature& function);

private:
    PrintedGlsl print(const Function& entry, const Variable& pixel);
    void settleLengthUnits(const Variable& pixel);
    void connect(Pass& pass, const PrintedGlsl& glsl) const;
    void connectMemory(Pass& pass) const;

    Draft& draft_;
    Program& program_;
    // The names of the parameters of earlier passes that this one has not taken yet.
    std::set<std::string> shareable_;
    size_t firstOwnParameter_;
    Precision precision_;
    Module module_;
    Builder builder_{module_};
    Lowering lowering_;
    std::deque<Texture> textures_;
    std::map<const Variable*, decltype(Uniform::feed)> feeds_;
    std::map<std::string, Expr> parameters_;
    std::map<std::pair<std::string, bool>, Variable*> memories_;
    Expr pixels_;
};

}  // namespace kiln::metal
