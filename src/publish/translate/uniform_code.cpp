#include "publish/translate/uniform_code.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "artwork/export_plan.h"
#include "core/text.h"
#include "dialect/glsl/program_builder.h"

namespace kiln {
namespace {

using Scalars = std::vector<std::string>;

std::string numberCode(double number, Scalar scalar) {
    if (scalar == Scalar::Bool) return number != 0 ? "true" : "false";
    if (scalar == Scalar::Float) return glslNumber(number);
    const auto whole = static_cast<int64_t>(std::floor(number));
    return scalar == Scalar::Uint ? fmt::format("{}u", static_cast<uint32_t>(whole)) : std::to_string(whole);
}

Scalars textureSizeCode(const Pass& pass, const Source& source, const Renamings& textures) {
    Scalars sizes;
    for (const std::string_view name : split(source.subject, ',')) {
        const auto use = std::ranges::find_if(
            pass.textures, [&](const TextureUse& each) { return each.name == name || each.source == name; });
        for (const char* axis : {"x", "y"}) {
            const bool isKnown = use != pass.textures.end() && textures.contains(use->name);
            sizes.push_back(isKnown ? fmt::format("float(textureSize({}, 0).{})", textures.at(use->name), axis)
                                    : "0.0");
        }
        sizes.emplace_back("1.0");
    }
    return sizes;
}

Scalars signalCode(const Program& program, const Pass& pass, const Source& source, const Renamings& textures) {
    const bool isSound = program.sound && &pass == &program.sound->pass;
    const std::string width = isSound ? "1920.0" : "iResolution.x";
    const std::string height = isSound ? "1080.0" : "iResolution.y";
    const auto pointer = [&](const char* axis) {
        return isSound ? "0.5" : fmt::format("(iMouse.z == 0.0 ? 0.5 : iMouse.{0} / iResolution.{0})", axis);
    };
    const std::string across = pointer("x");
    const std::string up = program.stages[pass.stage].coordinates == Coordinates::PixelsFromBottomLeft
                               ? pointer("y")
                               : "(1.0 - " + pointer("y") + ")";
    switch (source.signal) {
        case Signal::SoundStart:
        case Signal::Time: return {"iTime"};
        case Signal::PixelSize:
        case Signal::Size: return {width, height, "1.0"};
        case Signal::Mouse: return {across + " * " + width, up + " * " + height};
        case Signal::UnitMouse: return {across, up};
        case Signal::Progress:
            return {fmt::format("fract(iTime / {})", glslNumber(program.episode.length.value_or(defaultSeconds)))};
        case Signal::Bounds: return {"0.0", "0.0", width, height};
        case Signal::Width: return {width};
        case Signal::Height: return {height};
        case Signal::Aspect: return {width + " / " + height};
        case Signal::TexelSize: return {"1.0 / " + width, "1.0 / " + height};
        case Signal::PixelMouse: return {"iMouse.x", "iMouse.y"};
        case Signal::ClickMouse: return {"iMouse.x", "iMouse.y", "iMouse.z", "iMouse.w"};
        case Signal::Scale: return {"1.0"};
        case Signal::TimeDelta: return {"iTimeDelta"};
        case Signal::Frame: return {"float(iFrame)"};
        case Signal::FrameRate: return {"iFrameRate"};
        case Signal::Date: return {"iDate.x", "iDate.y", "iDate.z", "iDate.w"};
        case Signal::TextureSize: return textureSizeCode(pass, source, textures);
        case Signal::ArrayLength: return {glslNumber(elementCountOf(*findNamed(program.parameters, source.subject)))};
        case Signal::SoundOffset: return {"0.0"};
        case Signal::ResourceSize: fail("'{}' uses buffers, which Shadertoy does not have", pass.name);
        case Signal::SampleRate: return {"iSampleRate"};
        default: return {"0.0"};
    }
}

std::string assembled(ValueType type, std::span<const std::string> scalars) {
    const int length = std::exchange(type.arrayLength, 0);
    if (length == 0) {
        const std::string list = join({scalars.begin(), scalars.end()}, ", ");
        return type.rows == 1 ? list : fmt::format("{}({})", glsl::glslName(type), list);
    }
    Scalars elements;
    const size_t each = type.components();
    for (int i = 0; i < length; ++i) elements.push_back(assembled(type, scalars.subspan(i * each, each)));
    return fmt::format("{}[{}]({})", glsl::glslName(type), length, join(elements, ", "));
}

// As the renderer stores it.
std::string converted(const std::string& code, Scalar scalar) {
    if (scalar == Scalar::Float) return code;
    const std::string whole = fmt::format("int(floor({}))", code);
    return scalar == Scalar::Int ? whole : fmt::format("{}({})", glsl::glslName({scalar}), whole);
}

std::string sliderCode(const Parameter& parameter, int lane, const Renamings& supplied) {
    if (const auto given = supplied.find(parameter.name); given != supplied.end())
        return fmt::format("float({}{})", given->second, parameter.type.rows > 1 ? fmt::format("[{}]", lane) : "");
    const auto& numbers = std::get<Numbers>(parameter.value);
    return glslNumber(lane < std::ssize(numbers) ? numbers[lane] : 0);
}

}  // namespace

const Parameter* parameterFeeding(const Program& program, const Uniform& uniform) {
    const auto* name = std::get_if<ParameterName>(&uniform.feed);
    return name ? findNamed(program.parameters, name->name) : nullptr;
}

std::string sourceCode(const Program& program, const Pass& pass, const Source& source, int lane,
                       const Renamings& textures) {
    const std::string code = signalCode(program, pass, source, textures).at(lane);
    return code.find(' ') == std::string::npos ? code : "(" + code + ")";
}

const char* samplerTypeOf(TextureShape shape) {
    if (shape == TextureShape::Flat) return "sampler2D";
    return shape == TextureShape::Cube ? "samplerCube" : "sampler3D";
}

UniformCode::UniformCode(const Program& program, const Pass& pass, const Renamings& textures, const Renamings& supplied)
    : program_(program),
      supplied_(supplied),
      code_(
          program.parameters, CodeLanguage::Glsl,
          {.source = [&](const Source& source, int lane) { return sourceCode(program, pass, source, lane, textures); }},
          [&](const Parameter& parameter, int lane) { return sliderCode(parameter, lane, supplied); }, "host_") {}

std::string UniformCode::valueOf(const Uniform& uniform, const ValueType& type) {
    const Parameter* parameter = parameterFeeding(program_, uniform);
    const auto* numbers = parameter && !parameter->animation ? std::get_if<Numbers>(&parameter->value) : nullptr;
    if (numbers && supplied_.contains(parameter->name))
        return fmt::format("{}({})", glsl::glslName(type), supplied_.at(parameter->name));
    Scalars scalars;
    if (numbers) {
        for (const double number : *numbers) scalars.push_back(numberCode(number, type.scalar));
    } else if (const auto* expression = std::get_if<Expression>(&uniform.feed); expression || parameter) {
        scalars = parameter ? code_.of(*parameter) : code_.of(*expression, type);
        for (std::string& scalar : scalars) scalar = converted(scalar, type.scalar);
    }
    scalars.resize(type.components(), numberCode(0, type.scalar));
    return assembled(type, scalars);
}

}  // namespace kiln
