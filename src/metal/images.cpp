#include "metal/images.h"

#include "metal/bits.h"

namespace kiln::metal {
namespace {

constexpr int cubeFaces = 6;

// Three lanes of this element, with zero for those that `value` lacks.
Expr padded(const Expr& value, Element element) {
    std::vector<Expr> parts = {value};
    for (int lane = value->type.rows; lane < 3; ++lane) parts.push_back(integerLiteral(0));
    return construct(numeric(element, 3), std::move(parts));
}

class ImageCall {
public:
    ImageCall(Builder& builder, Texture& image, const std::vector<Value>& arguments)
        : builder_(builder), image_(image), form_(image.form), arguments_(arguments) {}

    Expr read() { return fromBits(intrinsic("read_texel", words(), texelOperands()), texelType()); }

    void write() {
        const Expr color = toBits(convert(next(), texelType()));
        std::vector<Expr> operands = texelOperands();
        image_.isWrittenBelowLevelZero |= !isLiteral(operands.back()) || operands.back()->integer != 0;
        operands.push_back(color);
        builder_.affectMemory(intrinsic("write_texel", Type(), std::move(operands)));
    }

    Expr measure(const std::string& method) {
        const Expr extent = use(*image_.memory->backing.extent);
        if (method == "get_num_mip_levels") return swizzle(extent, {3});
        if (method == "get_array_size") return binary("/", swizzle(extent, {2}), integerLiteral(layersInSlice()));
        return swizzle(sizeAt(next()), {method == "get_width" ? 0 : method == "get_height" ? 1 : 2});
    }

    Expr sample(bool gathers) {
        const SamplerState& state = arguments_[position_++].sampler;
        Expr place = padded(next(), Element::Float);
        if (state.usesPixels) place = binary("/", place, convert(sizeAt(integerLiteral(0)), place->type));
        place = builder_.fix(place, "place");
        const Expr slice = form_.isArray ? firstLayer(next()) : integerLiteral(0, Element::Uint);
        const Expr code = imageCode(state);
        const bool hasOption = position_ < arguments_.size() && !arguments_[position_].data->type.isNumeric();
        const Expr level = gathers ? nullptr : levelOfDetail(code, place, hasOption ? next() : nullptr);
        const Expr offset = padded(position_ < arguments_.size() ? next() : integerLiteral(0), Element::Int);
        const std::vector<Expr> operands = {use(*image_.memory), code, place, slice, gathers ? next() : level, offset};

        const bool isCube = form_.shape == TextureShape::Cube;
        if (gathers && form_.shape == TextureShape::Volume) builder_.refuse("a texture3d has no gather");
        if (isReal(form_.element)) {
            const char* shape = isCube ? "cube" : form_.shape == TextureShape::Volume ? "volume" : "flat";
            return intrinsic(fmt::format("image_{}_{}", gathers ? "gather" : "sample", shape), texelType(), operands);
        }
        if (gathers || isCube) builder_.refuse("Kiln cannot run this on a texture of integers; use read()");
        const Expr texel = builder_.fix(intrinsic("image_nearest", numeric(Element::Uint, 4), operands), "texel");
        return fromBits(intrinsic("read_texel", words(), {operands[0], swizzle(texel, {0, 1, 2}), swizzle(texel, {3})}),
                        texelType());
    }

private:
    static Type words() { return numeric(Element::Uint, 4); }
    Type texelType() const { return numeric(form_.element, 4); }
    int layersInSlice() const { return form_.shape == TextureShape::Cube ? cubeFaces : 1; }
    Expr next() { return arguments_.at(position_++).data; }

    Expr sizeAt(const Expr& level) const {
        return intrinsic("level_size", numeric(Element::Int, 3),
                         {use(*image_.memory), convert(level, numeric(Element::Int))});
    }

    // A slice past the end must stay there.
    Expr firstLayer(const Expr& slice) const {
        if (layersInSlice() == 1) return slice;
        const Expr bounded = intrinsic("min", slice->type, {slice, integerLiteral(1 << 24, Element::Uint)});
        return binary("*", bounded, integerLiteral(cubeFaces, Element::Uint));
    }

    // The image, the texel's column, row and layer, and its level.
    std::vector<Expr> texelOperands() {
        Expr texel = padded(next(), Element::Uint);
        Expr layer = form_.shape == TextureShape::Cube ? next() : nullptr;
        if (form_.isArray) layer = layer ? binary("+", layer, firstLayer(next())) : next();
        if (layer) texel = construct(texel->type, {swizzle(texel, {0, 1}), layer});
        return {use(*image_.memory), texel, next()};
    }

    // As stateOf() in print/image_sampling.glsl reads it.
    Expr imageCode(const SamplerState& state) const {
        Sampler sampler = samplerFor(image_, state);
        if (image_.memory->backing.hasLevels)
            sampler.mips = state.mips == MipFilter::None ? MipFilter::Linear : state.mips;
        // The one row of a 1D texture has no edge above or below.
        if (form_.dimensions == 1) sampler.wrapT = Wrap::Clamp;
        const auto field = [](auto value, int shift) { return static_cast<int64_t>(value) << shift; };
        return integerLiteral(image_.memory->backing.slot | field(sampler.filter, 8) | field(sampler.mips, 12) |
                              field(sampler.wrapS, 16) | field(sampler.wrapT, 20));
    }

    Expr levelOfDetail(const Expr& code, const Expr& place, const Expr& option) const {
        if (!image_.memory->backing.hasLevels) return realLiteral(0);
        const std::string kind = option && option->type.structure ? option->type.structure->name : "";
        if (kind == "level") return member(option, 0);
        const auto fromGradients = [&](const Expr& alongX, const Expr& alongY) {
            return intrinsic(form_.shape == TextureShape::Cube ? "image_level_cube" : "image_level",
                             numeric(Element::Float), {use(*image_.memory), code, place, alongX, alongY});
        };
        if (kind.starts_with("gradient"))
            return fromGradients(padded(member(option, 0), Element::Float), padded(member(option, 1), Element::Float));
        // A kernel's threads have no neighbours to compare with.
        const Expr implicit = builder_.module().thread ? realLiteral(0)
                                                       : fromGradients(intrinsic("dfdx", place->type, {place}),
                                                                       intrinsic("dfdy", place->type, {place}));
        if (kind == "bias") return binary("+", implicit, member(option, 0));
        return kind == "min_lod_clamp" ? intrinsic("max", implicit->type, {implicit, member(option, 0)}) : implicit;
    }

    Builder& builder_;
    Texture& image_;
    TextureForm form_;
    const std::vector<Value>& arguments_;
    size_t position_ = 0;
};

}  // namespace

Sampler samplerFor(const Texture& texture, const SamplerState& state) {
    Sampler sampler = state.sampler;
    sampler.filter = texture.filter.value_or(sampler.filter);
    if (texture.wrap) sampler.wrapS = sampler.wrapT = *texture.wrap;
    return sampler;
}

Value callImageMethod(Builder& builder, Texture& image, const std::string& method, const Type& result,
                      const std::vector<Value>& arguments) {
    ImageCall call(builder, image, arguments);
    if (method == "write") {
        call.write();
        return {};
    }
    if (method.starts_with("get_")) return dataValue(convert(call.measure(method), result));
    return dataValue(convert(method == "read" ? call.read() : call.sample(method == "gather"), result));
}

}  // namespace kiln::metal
