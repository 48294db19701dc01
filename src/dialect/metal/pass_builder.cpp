#include "dialect/metal/pass_builder.h"

#include "dialect/metal/argument_comments.h"
#include "dialect/metal/arguments.h"
#include "dialect/metal/guesses.h"
#include "dialect/metal/length_units.h"
#include "metal/print/javascript.h"
#include "metal/transform/transforms.h"
#include "program/compile.h"

namespace kiln::metal {

PassBuilder::PassBuilder(Draft& draft, Precision precision)
    : draft_(draft),
      program_(draft.program),
      firstOwnParameter_(program_.parameters.size()),
      precision_(precision),
      lowering_(draft.library, builder_, [this](const Slot& constant) { return bindArguments(*this, {constant})[0]; }) {
    for (const Parameter& parameter : program_.parameters) shareable_.insert(parameter.name);
}

Expr PassBuilder::signal(const std::string& name, const Type& type, const Source& source) {
    return uniform(name, type, source);
}

Expr PassBuilder::uniform(const std::string& name, const Type& type, const kiln::Expression& value) {
    Variable& variable = builder_.define("u_" + name, type, Variable::Storage::Uniform);
    feeds_[&variable] = value;
    return use(variable);
}

Expr PassBuilder::pixels() {
    if (!pixels_) pixels_ = signal("pixels", floats(2), {Signal::PixelSize});
    return pixels_;
}

Expr PassBuilder::parameter(Parameter parameter, const Type& type, const std::string& owner) {
    Expr& known = parameters_[fmt::format("{}.{}:{}", owner, parameter.name, nameOf(type))];
    if (known) return known;
    const auto isFree = [&] {
        const Parameter* other = findNamed(program_.parameters, parameter.name);
        return !other || (other->type == parameter.type && shareable_.contains(parameter.name));
    };
    if (!isFree()) parameter.name = owner + "." + parameter.name;
    while (!isFree()) parameter.name += '_';

    Variable& uniform = builder_.define("u_" + parameter.name, type, Variable::Storage::Uniform);
    feeds_[&uniform] = ParameterName{parameter.name};
    if (shareable_.erase(parameter.name) == 0) program_.parameters.push_back(std::move(parameter));
    return known = use(uniform);
}

const std::string& PassBuilder::nameOfParameter(const Expr& parameter) const {
    return std::get<ParameterName>(feeds_.at(parameter->variable)).name;
}

Variable& PassBuilder::memory(const Resource& resource, bool isWritable) {
    Variable*& memory = memories_[{resource.name, isWritable}];
    if (memory) return *memory;
    if (memories_.size() > maxBuffersInPass)
        failAt(resource.location, "with '{}', a pass has more than the limit of {} buffers", resource.name,
               maxBuffersInPass);
    Backing backing{.slot = firstBufferSlot + static_cast<uint32_t>(memories_.size()) - 1,
                    .shape = resource.shape,
                    .hasLevels = resource.levels != Resource::Levels::One};
    if (resource.kind == Resource::Kind::Image) {
        const Source size{.signal = Signal::ResourceSize, .subject = resource.name};
        backing.extent = signal(resource.name + "_size", numeric(Element::Int, 4), size)->variable;
    }
    memory = &builder_.defineMemory(resource.name, backing);
    return *memory;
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
    const PrintedGlsl glsl = print(function, pixel);
    Pass pass = compilePass(std::move(name), glsl.text);
    connect(pass, glsl);
    return pass;
}

Pass PassBuilder::buildCompute(std::string name, const Function& main, const Variable& position, const Grid& grid) {
    const PrintedGlsl glsl = print(main, position);
    Pass pass = compileComputePass(std::move(name), glsl.text, grid);
    connect(pass, glsl);
    return pass;
}

PrintedGlsl PassBuilder::print(const Function& entry, const Variable& pixel) {
    guessSize(program_.parameters);
    settleLengthUnits(pixel);
    if (draft_.isHalfExact) roundHalves(module_);
    expandMemoryAccess(module_);
    return printGlsl(module_, entry, precision_);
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
void PassBuilder::settleLengthUnits(const Variable& pixel) {
    static const std::set<Signal> sizes = {Signal::Size, Signal::PixelSize, Signal::Bounds, Signal::Width,
                                           Signal::Height};
    std::set<const Variable*> inPoints = {&pixel};
    std::map<const Variable*, Parameter*> guessed;
    for (const auto& [variable, feed] : feeds_) {
        const auto* name = std::get_if<ParameterName>(&feed);
        Parameter* parameter = name ? findNamed(program_.parameters, name->name) : nullptr;
        const auto* value =
            parameter ? std::get_if<kiln::Expression>(&parameter->value) : std::get_if<kiln::Expression>(&feed);
        if (value && value->kind == kiln::Expression::Kind::Source && sizes.contains(value->source.signal))
            inPoints.insert(variable);
        if (parameter && parameter >= program_.parameters.data() + firstOwnParameter_) guessed[variable] = parameter;
    }
    const std::map<const Variable*, LengthUnit> units = inferLengthUnits(module_, inPoints);
    for (const auto& [variable, parameter] : guessed) {
        const auto found = units.find(variable);
        if (found != units.end()) {
            guessInUnit(*parameter, found->second);
        } else if (program_.stages.front().coordinates != Coordinates::PointsFromTopLeft) {
            guessInUnit(*parameter, LengthUnit::Share);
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
            const bool isInput = findNamed(program_.inputs, texture.name) != nullptr;
            if (!used || (!isInput && !findNamed(program_.resources, texture.name))) continue;
            used->from = isInput ? TextureUse::From::Input : TextureUse::From::Pass;
            used->source = texture.name;
            used->sampler = sampler;
            used->premultiply = isInput && program_.alpha == Alpha::Premultiplied;
            // An episode's uv starts at the bottom, and a picture sampled there is to be upright.
            used->bottomRowFirst = isInput && draft_.isEpisode();
        }
        if (texture.isWrittenBelowLevelZero && texture.memory->backing.hasLevels)
            findNamed(program_.resources, texture.name)->levels = Resource::Levels::Written;
    }
    connectMemory(pass);
}

void PassBuilder::connectMemory(Pass& pass) const {
    using Access = BufferUse::Access;
    for (const auto& [key, memory] : memories_) {
        const auto writer = memories_.find({key.first, true});
        const bool isWrittenHere = writer != memories_.end() && writer->second->isWritten;
        const Access access = memory->isWritten ? Access::Write : isWrittenHere ? Access::ReadEarlier : Access::Read;
        pass.buffers.push_back({memory->backing.slot, key.first, access});
    }
}

}  // namespace kiln::metal
