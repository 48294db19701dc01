#include "metal/textures.h"

#include "metal/images.h"

namespace kiln::metal {
namespace {

Type floats(int lanes) {
    return numeric(Element::Float, lanes);
}

Expr uniformFor(Builder& builder, Texture& texture, const Sampler& sampler) {
    Variable*& uniform = texture.uniforms[sampler];
    if (!uniform) {
        uniform = &builder.define("u_" + texture.name, {.kind = Type::Kind::Texture}, Variable::Storage::Uniform);
    }
    return use(*uniform);
}

Expr anyUniform(Builder& builder, Texture& texture) {
    if (texture.uniforms.empty()) return uniformFor(builder, texture, SamplerState().sampler);
    return use(*texture.uniforms.begin()->second);
}

// From 0 to 1 over the texture, given the arguments of `sample` or `gather`.
Expr shareOf(Builder& builder, Texture& texture, const std::vector<Value>& arguments) {
    const bool usesPixels = arguments[0].sampler.usesPixels;
    (usesPixels ? texture.isSampledByPixels : texture.isSampledByShare) = true;
    Expr share = usesPixels ? binary("/", arguments[1].data, sizeOf(builder, texture)) : arguments[1].data;
    // A picture has one level, so an option that chooses another is passed over.
    const size_t offset = arguments.size() > 2 && !arguments[2].data->type.isNumeric() ? 3 : 2;
    if (offset < arguments.size())
        share = binary("+", share, binary("/", convert(arguments[offset].data, floats(2)), sizeOf(builder, texture)));
    if (!texture.points) return share;
    return intrinsic("share_of_cover", floats(2), {anyUniform(builder, texture), share, texture.pixels});
}

Expr sampleWith(Builder& builder, Texture& texture, const std::string& method, const std::vector<Value>& arguments) {
    Sampler sampler = samplerFor(texture, arguments[0].sampler);
    if (method == "gather") sampler.filter = Filter::Nearest;
    std::vector<Expr> operands = {uniformFor(builder, texture, sampler), shareOf(builder, texture, arguments)};
    if (method == "gather") operands.push_back(arguments[3].data);
    return intrinsic(method, floats(4), std::move(operands));
}

Expr readPixel(Builder& builder, Texture& texture, const Expr& position) {
    const Expr pixel = convert(position, numeric(Element::Uint, 2));
    if (texture.points) {
        const Expr centre = binary("+", convert(pixel, floats(2)), realLiteral(0.5));
        return sampleLayer(builder, texture, binary("*", centre, binary("/", texture.points, texture.pixels)));
    }
    if (!texture.output) return intrinsic("read", floats(4), {anyUniform(builder, texture), pixel});
    // Of what the kernel writes, a thread sees its own pixel alone.
    const Expr isOwn = intrinsic("all", numeric(Element::Bool), {binary("==", pixel, use(*texture.ownPixel))});
    const Expr before = intrinsic("read", floats(4), {anyUniform(builder, texture), pixel});
    return choice(isOwn, use(*texture.output), before);
}

void writePixel(Builder& builder, Texture& texture, const std::vector<Value>& arguments) {
    if (!texture.output) {
        builder.refuse("Kiln cannot write to '{}': only a kernel writes, and only to its own arguments", texture.name);
    }
    texture.writtenPixels.emplace_back(arguments[1].data, builder.position);
    builder.assign(use(*texture.output), convert(arguments[0].data, floats(4)));
}

Wrap wrapNamed(std::string_view name) {
    if (name == "repeat") return Wrap::Repeat;
    if (name == "mirrored_repeat") return Wrap::Mirror;
    return name == "clamp_to_edge" ? Wrap::Clamp : Wrap::Transparent;
}

}  // namespace

void applySamplerOption(const Builder& builder, SamplerState& state, std::string_view option, std::string_view value) {
    if (value == "bicubic" || value.starts_with("opaque")) {
        builder.refuse("Kiln cannot run a sampler with {}::{}", option, value);
    }
    if (option == "coord") state.usesPixels = value == "pixel";
    if (option == "filter" || option == "mag_filter") {
        state.sampler.filter = value == "linear" ? Filter::Linear : Filter::Nearest;
    }
    if (option == "mip_filter") {
        state.mips = value == "linear" ? MipFilter::Linear : value == "nearest" ? MipFilter::Nearest : MipFilter::None;
    }
    if (option == "address" || option == "s_address") state.sampler.wrapS = wrapNamed(value);
    if (option == "address" || option == "t_address") state.sampler.wrapT = wrapNamed(value);
}

Value callTextureMethod(Builder& builder, Texture& texture, const std::string& method, const Type& result,
                        const std::vector<Value>& arguments) {
    if (texture.memory) return callImageMethod(builder, texture, method, result, arguments);
    if (method == "get_num_mip_levels" || method == "get_depth" || method == "get_array_size")
        return dataValue(integerLiteral(1, result.element));
    if (method == "write") {
        writePixel(builder, texture, arguments);
        return {};
    }
    const Expr value = [&] {
        if (method == "sample" && arguments.size() == 1) return sampleLayer(builder, texture, arguments[0].data);
        if (method == "read") return readPixel(builder, texture, arguments[0].data);
        if (method.starts_with("get_")) return swizzle(sizeOf(builder, texture), {method == "get_width" ? 0 : 1});
        return sampleWith(builder, texture, method, arguments);
    }();
    return dataValue(convert(value, result));
}

Expr sampleLayer(Builder& builder, Texture& layer, const Expr& position) {
    const Expr at = layer.origin ? builder.fix(convert(position, floats(2)), "at") : position;
    Expr color = intrinsic("sample_layer", floats(4), {uniformFor(builder, layer, {}), at, layer.points, layer.pixels});
    if (!layer.origin) return color;
    const Expr offset = intrinsic("abs", floats(2), {binary("-", at, use(*layer.origin))});
    if (layer.furthestOffset) {
        // What lies outside the view is transparent however far it is, so it need not be in reach.
        const Expr isInside =
            intrinsic("all", numeric(Element::Bool),
                      {binary("==", at, intrinsic("clamp", floats(2), {at, zero(floats(2)), layer.points}))});
        const Expr furthest = use(*layer.furthestOffset);
        builder.assign(furthest, choice(isInside, intrinsic("max", floats(2), {furthest, offset}), furthest));
    }
    if (!layer.maxOffset) return color;
    return choice(intrinsic("all", numeric(Element::Bool), {binary("<=", offset, layer.maxOffset)}), color,
                  zero(floats(4)));
}

Expr sampleOwnPixel(Builder& builder, Texture& texture) {
    const Expr centre = binary("+", convert(use(*texture.ownPixel), floats(2)), realLiteral(0.5));
    return intrinsic("sample", floats(4), {anyUniform(builder, texture), binary("/", centre, texture.pixels)});
}

Expr sizeOf(Builder& builder, Texture& texture) {
    if (texture.output || texture.points) return texture.pixels;
    return intrinsic("texture_size", floats(2), {anyUniform(builder, texture)});
}

}  // namespace kiln::metal
