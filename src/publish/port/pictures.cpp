#include "publish/port/pictures.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"

namespace kiln::port {
namespace {

const char* addressModeOf(Wrap wrap) {
    switch (wrap) {
        case Wrap::Clamp: return "clamp_to_edge";
        case Wrap::Repeat: return "repeat";
        case Wrap::Mirror: return "mirrored_repeat";
        case Wrap::Transparent: break;
    }
    return "clamp_to_zero";
}

std::string samplerOptionsOf(const Sampler& sampler) {
    std::string options = sampler.filter == Filter::Linear ? "filter::linear" : "filter::nearest";
    if (sampler.mips != MipFilter::None)
        options += sampler.mips == MipFilter::Linear ? ", mip_filter::linear" : ", mip_filter::nearest";
    if (sampler.wrapS == sampler.wrapT) return fmt::format("{}, address::{}", options, addressModeOf(sampler.wrapS));
    return fmt::format("{}, s_address::{}, t_address::{}", options, addressModeOf(sampler.wrapS),
                       addressModeOf(sampler.wrapT));
}

// A layer has no sampler of its own: it is filtered, and transparent outside the view.
std::string readingOfLayer(const Sampler& sampler) {
    std::string code;
    if (sampler.wrapS == Wrap::Repeat) code += "        uv = fract(uv);\n";
    if (sampler.wrapS == Wrap::Mirror) code += "        uv = 1.0 - abs(1.0 - 2.0 * fract(uv * 0.5));\n";
    code += sampler.filter == Filter::Nearest ? "        float2 pixel = floor(uv * size()) + 0.5;\n"
                                              : "        float2 pixel = uv * size();\n";
    if (sampler.wrapS != Wrap::Transparent) code += "        pixel = clamp(pixel, float2(0.5), size() - 0.5);\n";
    return code + "        float4 color = float4(layer.sample(pixel / scale));\n";
}

}  // namespace

const char* textureTypeOf(TextureShape shape) {
    if (shape == TextureShape::Flat) return "texture2d";
    return shape == TextureShape::Cube ? "texturecube" : "texture3d";
}

Given* usedSamplerOf(ShaderPort& port, const Pass& pass, const TextureUse& use) {
    const auto sampler = std::ranges::find(port.given(), glsl::withWrittenNames(use.name), &Given::writtenName);
    if (sampler == port.given().end()) return nullptr;
    const auto isMeasuredBy = [&](const Uniform& uniform) {
        const auto* value = std::get_if<Expression>(&uniform.feed);
        const auto given = std::ranges::find(port.given(), glsl::withWrittenNames(uniform.name), &Given::writtenName);
        return value && value->source.signal == Signal::TextureSize && given != port.given().end() && given->isUsed &&
               value->source.subject.find(use.name) != std::string::npos;
    };
    return sampler->isUsed || std::ranges::any_of(pass.uniforms, isMeasuredBy) ? &*sampler : nullptr;
}

std::string Pictures::membersOf(const TextureUse& use, PictureSource source) const {
    if (source == PictureSource::Nothing) {
        return "    float2 size() const { return float2(1.0); }\n"
               "    template <typename Place, typename Level> float4 sample(Place, Level) const { return float4(0.0); "
               "}\n";
    }
    const bool isLayer = source == PictureSource::Layer;
    std::string code = isLayer ? "    SwiftUI::Layer layer;\n    float2 points;\n    float scale;\n\n"
                                 "    float2 size() const { return round(points * scale); }\n\n"
                               : fmt::format(
                                     "    {}<{}> image;\n\n    float2 size() const {{ return float2(image.get_width(), "
                                     "image.get_height()); }}\n\n",
                                     textureTypeOf(use.shape), source == PictureSource::Image ? "half" : "float");
    code += fmt::format("    template <typename Level> float4 sample(float{} uv, Level{}) const {{\n",
                        use.shape == TextureShape::Flat ? 2 : 3, isLayer ? "" : " lod");
    if (use.bottomRowFirst) code += "        uv.y = 1.0 - uv.y;\n";
    code += isLayer ? readingOfLayer(use.sampler)
                    : fmt::format(
                          "        constexpr sampler reader({});\n        float4 color = float4(image.sample(reader, "
                          "uv, lod));\n",
                          samplerOptionsOf(use.sampler));
    if (isHostPremultiplied && !use.premultiply) code += "        if (color.a > 0.0) color.rgb /= color.a;\n";
    if (use.decodeSrgb)
        code +=
            "        color.rgb = select(pow((color.rgb + 0.055) / 1.055, 2.4), color.rgb / 12.92, color.rgb <= "
            "0.04045);\n";
    if (!isHostPremultiplied && use.premultiply) code += "        color.rgb *= color.a;\n";
    return code + "        return color;\n    }\n";
}

void Pictures::add(ShaderPort& port, Given& sampler, const TextureUse& use, PictureSource source,
                   const std::string& parts) {
    const std::string members = membersOf(use, source);
    std::string& type = typesByMembers_[members];
    if (type.empty()) {
        constexpr std::array names = {"LayerPicture", "ImagePicture", "TexturePicture", "EmptyPicture"};
        constexpr std::array words = {"The view's content, read as the shader read its texture. It has no mip levels.",
                                      "An image, read as the shader read its texture.",
                                      "A texture, read as the shader read it.", "A texture with nothing in it."};
        const auto which = static_cast<size_t>(source);
        type = port.names().addGlobal({names.at(which), fmt::format("{}{}", names.at(which), typesByMembers_.size())});
        structures_ += fmt::format("// {}\nstruct {} {{\n{}}};\n\n", words.at(which), type, members);
    }
    sampler.pictureType = type;
    if (namesIn(parts).contains(sampler.name)) sampler.name = port.names().addGlobal({sampler.name + "Picture"});
    statements_ += fmt::format("{} {} = {{{}}};\n", type, sampler.name, parts);
}

}  // namespace kiln::port
