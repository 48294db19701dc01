// Core Image's kernels. Positions are in pixels from the bottom left, and colours are linear and premultiplied.
#include <algorithm>

#include "dialect/metal/arguments.h"
#include "dialect/metal/guesses.h"
#include "dialect/metal/kinds.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

bool hasAttribute(const Slot& slot, const char* attribute) {
    return slot.attributes.contains(attribute);
}

// An input that covers the picture.
Texture& coveringInput(PassBuilder& pass, const std::string& name) {
    Texture& texture = pass.texture(name, guessStandIn(name, pass.program().inputs.size()));
    texture.points = texture.pixels = pass.pixels();
    return texture;
}

Expr straightSrgbOf(Builder& code, const Expr& linear) {
    const auto all = [](double number) { return convert(realLiteral(number), floats(3)); };
    const Expr color = code.fix(linear, "color");
    const Expr alpha = swizzle(color, {3});
    const Expr straight = binary("/", swizzle(color, {0, 1, 2}), convert(alpha, floats(3)));
    const Expr light = code.fix(choice(binary(">", alpha, realLiteral(0)), straight, all(0)), "light");
    const Expr root = intrinsic("powr", floats(3), {intrinsic("max", floats(3), {light, all(0)}), all(1 / 2.4)});
    const Expr encoded =
        intrinsic("select", floats(3),
                  {binary("*", light, all(12.92)), binary("-", binary("*", root, all(1.055)), all(0.055)),
                   binary(">", light, all(0.0031308))});
    return construct(floats(4), {encoded, alpha});
}

Value coreImageArgument(PassBuilder& pass, const Slot& slot, const Expr& pixel) {
    if (hasAttribute(slot, "ci_destination")) return dataValue(construct(slot.type, {pixel}));
    if (!hasAttribute(slot, "ci_sample") && !hasAttribute(slot, "ci_sampler")) return bindArguments(pass, {slot})[0];
    Texture& input = coveringInput(pass, slot.name.empty() ? "image" : slot.name);
    if (hasAttribute(slot, "ci_sampler"))
        return recordValue({textureValue(input), dataValue(pass.pixels()), dataValue(pixel)});
    return dataValue(convert(sampleLayer(pass.code(), input, pass.fromTop(pixel)), slot.type));
}

}  // namespace

std::string coreImageKind(const Signature& function) {
    if (!function.attributes.contains("ci_kernel")) return "";
    const auto count = [&](const char* attribute) {
        return std::ranges::count_if(function.parameters,
                                     [&](const Slot& slot) { return hasAttribute(slot, attribute); });
    };
    if (function.result.type == floats(2)) return "ci-warp";
    if (count("ci_sampler") > 0) return "ci-general";
    return count("ci_sample") == 2 ? "ci-blend" : "ci-color";
}

void buildCoreImageKernel(Draft& draft, const Signature& function) {
    PassBuilder builder(draft);
    Pass pass = builder.build(function.name, [&](const Expr& pixel) {
        std::vector<Value> arguments;
        arguments.reserve(function.parameters.size());
        for (const Slot& slot : function.parameters) arguments.push_back(coreImageArgument(builder, slot, pixel));
        const Value result = builder.lowering().call(function, std::move(arguments));
        Builder& code = builder.code();
        if (draft.program.kind != "ci-warp") return straightSrgbOf(code, builder.asColor(result, function));
        const Expr source = builder.fromTop(code.fix(result.data, "source"));
        return straightSrgbOf(code, sampleLayer(code, coveringInput(builder, "image"), source));
    });
    for (TextureUse& use : pass.textures) use.decodeSrgb = use.premultiply = true;
    draft.program.passes.push_back(std::move(pass));
}

}  // namespace kiln::metal
