#include "publish/translate/uniform_code.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "artwork/export_plan.h"
#include "core/text.h"
#include "dialect/glsl/program_builder.h"
#include "scene/shape_code.h"

namespace kiln {
namespace {

using scene::glslNumber;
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
        case Signal::ArrayLength: {
            const Parameter& array = *findNamed(program.parameters, source.subject);
            const auto* numbers = std::get_if<Numbers>(&array.value);
            const size_t count = numbers ? numbers->size() / array.type.elementComponents() : 1;
            return {glslNumber(static_cast<double>(count))};
        }
        case Signal::SoundOffset: return {"0.0"};
        case Signal::ResourceSize: fail("'{}' uses buffers, which Shadertoy does not have", pass.name);
        case Signal::SampleRate: break;
    }
    return {"iSampleRate"};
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

}  // namespace

const Parameter* parameterFeeding(const Program& program, const Uniform& uniform) {
    const auto* name = std::get_if<ParameterName>(&uniform.feed);
    return name ? findNamed(program.parameters, name->name) : nullptr;
}

const char* samplerTypeOf(TextureShape shape) {
    if (shape == TextureShape::Flat) return "sampler2D";
    return shape == TextureShape::Cube ? "samplerCube" : "sampler3D";
}

std::string valueOnShadertoy(const Program& program, const Pass& pass, const Uniform& uniform, const ValueType& type,
                             const Renamings& textures) {
    const Parameter* parameter = parameterFeeding(program, uniform);
    Scalars scalars;
    if (const Source* source =
            parameter ? std::get_if<Source>(&parameter->value) : std::get_if<Source>(&uniform.feed)) {
        scalars = signalCode(program, pass, *source, textures);
        for (std::string& scalar : scalars) {
            if (source->scale != 1) scalar += " * " + glslNumber(source->scale);
            if (source->offset != 0) scalar += " + " + glslNumber(source->offset);
            if (type.scalar != Scalar::Float) scalar = fmt::format("{}({})", glsl::glslName({type.scalar}), scalar);
        }
        if (scalars.size() == 1) scalars = Scalars(type.components(), scalars[0]);
    } else if (parameter) {
        for (const double number : std::get<Numbers>(parameter->value))
            scalars.push_back(numberCode(number, type.scalar));
    }
    scalars.resize(type.components(), numberCode(0, type.scalar));
    return assembled(type, scalars);
}

}  // namespace kiln
