#include "dialect/metal/pass_builder.h"

#include "dialect/metal/arguments.h"
#include "dialect/metal/guesses.h"
#include "dialect/metal/measures.h"
#include "dialect/metal/remarks.h"
#include "metal/print/javascript.h"
#include "program/compile.h"

namespace kiln::metal {

PassBuilder::PassBuilder(Library& library, Program& program, Precision precision)
    : library_(library),
      program_(program),
      precision_(precision),
      lowering_(library, builder_, [this](const Slot& constant) { return bindArguments(*this, {constant})[0]; }) {}

Expr PassBuilder::signal(const std::string& name, const Type& type, const Source& source) {
    Variable& uniform = builder_.define("u_" + name, type, Variable::Storage::Uniform);
    feeds_[&uniform] = source;
    return use(uniform);
}

Expr PassBuilder::pixels() {
    if (!pixels_) pixels_ = signal("pixels", floats(2), {Signal::PixelSize});
    return pixels_;
}

Expr PassBuilder::parameter(Parameter parameter, const Type& type, const std::string& owner) {
    Expr& known = parameters_[fmt::format("{}.{}:{}", owner, parameter.name, nameOf(type))];
    if (known) return known;
    if (findNamed(program_.parameters, parameter.name)) parameter.name = owner + "." + parameter.name;
    while (findNamed(program_.parameters, parameter.name)) parameter.name += '_';

    Variable& uniform = builder_.define("u_" + parameter.name, type, Variable::Storage::Uniform);
    feeds_[&uniform] = ParameterName{parameter.name};
    program_.parameters.push_back(std::move(parameter));
    return known = use(uniform);
}

Texture& PassBuilder::texture(const std::string& name, std::optional<StandIn> standIn) {
    if (standIn && !findNamed(program_.inputs, name)) program_.inputs.push_back({.name = name, .standIn = *standIn});
    return textures_.emplace_back(Texture{name});
}

Expr PassBuilder::fromTop(const Expr& pixel) {
    const Expr down = binary("-", swizzle(pixels(), {1}), swizzle(pixel, {1}));
    return construct(floats(2), {swizzle(pixel, {0}), down});
}

Expr PassBuilder::asColor(const Value& result, const Signature& function) {
    const Type type = result.kind == Value::Kind::Data ? result.data->type : Type();
    if ((!type.isScalar() && !type.isVector()) || !isReal(type.element)) {
        failAt(function.position.locate(), "'{}' must return a colour, as a float4 or a half4", function.name);
    }
    std::vector<Expr> parts = {result.data};
    for (int lane = type.rows; lane < 4; ++lane) parts.push_back(realLiteral(lane == 3 ? 1 : 0));
    return construct(floats(4), std::move(parts));
}

Pass PassBuilder::build(std::string name, const std::function<Expr(const Expr&)>& shade) {
    Variable& pixel = builder_.newVariable("pixel", floats(2), Variable::Storage::Parameter);
    const Function& function = builder_.define({"pixel_color", floats(4), {&pixel}}, [&] {
        builder_.emit({.kind = Statement::Kind::Return, .value = shade(use(pixel))});
    });
    guessSize(program_.parameters);
    settleMeasures(pixel);
    const PrintedGlsl glsl = printGlsl(module_, function, precision_);
    Pass pass = compilePass(std::move(name), glsl.text);
    connect(pass, glsl);
    return pass;
}

SoundScript PassBuilder::buildScript(const std::function<Expr(const Expr&)>& sample) {
    Variable& time = builder_.newVariable("time", floats(1), Variable::Storage::Parameter);
    const Function& function = builder_.define({"sample_at", floats(2), {&time}}, [&] {
        builder_.emit({.kind = Statement::Kind::Return, .value = sample(use(time))});
    });
    SoundScript script;
    std::vector<const Variable*> uniforms;
    for (const Variable& variable : module_.variables) {
        if (!feeds_.contains(&variable)) continue;
        uniforms.push_back(&variable);
        script.parameters.push_back(std::get<ParameterName>(feeds_.at(&variable)).name);
    }
    script.code = printJavaScript(module_, function, uniforms);
    return script;
}

// Where the code gives no sign, SwiftUI's effects are taken to work in points, and other shaders in shares.
void PassBuilder::settleMeasures(const Variable& pixel) {
    static const std::set<Signal> sizes = {Signal::Size, Signal::PixelSize, Signal::Bounds, Signal::Width,
                                           Signal::Height};
    std::set<const Variable*> inPoints = {&pixel};
    std::map<const Variable*, Parameter*> guessed;
    for (const auto& [variable, feed] : feeds_) {
        const auto* name = std::get_if<ParameterName>(&feed);
        Parameter* parameter = name ? findNamed(program_.parameters, name->name) : nullptr;
        const Source* source = parameter ? std::get_if<Source>(&parameter->value) : std::get_if<Source>(&feed);
        if (source && source->scale == 1 && sizes.contains(source->signal)) inPoints.insert(variable);
        if (parameter) guessed[variable] = parameter;
    }
    const std::map<const Variable*, Measure> measures = inferMeasures(module_, inPoints);
    for (const auto& [variable, parameter] : guessed) {
        const auto found = measures.find(variable);
        if (found != measures.end()) {
            guessInMeasure(*parameter, found->second);
        } else if (program_.coordinates != Coordinates::PointsFromTopLeft) {
            guessInMeasure(*parameter, Measure::Share);
        }
        // An @param line gives no guess.
        if (parameter->location.line == 0) guessWithinRange(*parameter);
    }
}

// A uniform that the shader never reads may be missing from the pass.
void PassBuilder::connect(Pass& pass, const PrintedGlsl& glsl) const {
    for (const auto& [variable, feed] : feeds_) {
        if (Uniform* uniform = findNamed(pass.uniforms, glsl.uniformNames.at(variable))) uniform->feed = feed;
    }
    for (const Texture& texture : textures_) {
        for (const auto& [sampler, variable] : texture.uniforms) {
            TextureUse* used = findNamed(pass.textures, glsl.uniformNames.at(variable));
            if (!used || !findNamed(program_.inputs, texture.name)) continue;
            used->from = TextureUse::From::Input;
            used->source = texture.name;
            used->sampler = sampler;
            used->premultiply = program_.alpha == Alpha::Premultiplied;
        }
    }
}

}  // namespace kiln::metal
