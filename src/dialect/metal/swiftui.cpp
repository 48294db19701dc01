// SwiftUI's [[stitchable]] functions. Positions are in points from the top left, and colours are premultiplied.
#include <algorithm>

#include "core/text.h"
#include "dialect/metal/arguments.h"
#include "dialect/metal/kinds.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

bool isReals(const Type& type, int lanes) {
    return type.isVector() && type.rows == lanes && isReal(type.element);
}

void checkSignature(const Signature& function, const std::string& kind) {
    const std::vector<Slot>& slots = function.parameters;
    const bool fitsSecond = kind == "color"   ? slots.size() > 1 && isReals(slots[1].type, 4)
                            : kind == "layer" ? slots.size() > 1 && slots[1].kind == Slot::Kind::Layer
                                              : true;
    const bool distorts = kind == "distortion";
    if (!slots.empty() && isReals(slots[0].type, 2) && fitsSecond && isReals(function.result.type, distorts ? 2 : 4))
        return;
    const char* second = kind == "color" ? "half4 color, " : kind == "layer" ? "SwiftUI::Layer layer, " : "";
    failAt(function.position.locate(), "to be a {} effect, '{}' must be declared as: {} {}(float2 position, {}...)",
           kind, function.name, distorts ? "float2" : "half4", function.name, second);
}

}  // namespace

std::string effectKind(const Signature& function, const std::string& chosen) {
    static const std::vector<std::string> kinds = {"color", "layer", "distortion", "fill"};
    if (chosen == "colour") return "color";
    if (std::ranges::count(kinds, chosen) > 0) return chosen;
    if (!chosen.empty()) failUsage("'{}' is not a kind of effect{}", chosen, suggestion(chosen, kinds));

    if (isReals(function.result.type, 2)) return "distortion";
    if (function.parameters.size() < 2) return "fill";
    if (function.parameters[1].kind == Slot::Kind::Layer) return "layer";
    return function.parameters[1].type == numeric(Element::Half, 4) ? "color" : "fill";
}

void buildEffect(Draft& draft, const Signature& function) {
    Program& program = draft.program;
    const std::string& kind = program.kind;
    checkSignature(function, kind);

    PassBuilder pass(draft);
    program.passes.push_back(pass.build(function.name, [&](const Expr& pixel) {
        const Expr scale = pass.signal("pixels_per_point", floats(1), {Signal::Scale});
        const Expr position = pass.code().fix(binary("/", pass.fromTop(pixel), scale), "position");
        Texture& layer = pass.texture("layer", kind == "fill" ? std::nullopt : std::optional(StandIn::TestCard));
        layer.pixels = pass.pixels();
        layer.points = binary("/", layer.pixels, scale);

        const std::vector<Slot>& slots = function.parameters;
        std::vector<Value> arguments = {dataValue(convert(position, slots[0].type))};
        if (kind == "layer") arguments.push_back(textureValue(layer));
        if (kind == "color")
            arguments.push_back(dataValue(convert(sampleLayer(pass.code(), layer, position), slots[1].type)));
        std::ranges::move(bindArguments(pass, {slots.begin() + std::ssize(arguments), slots.end()}),
                          std::back_inserter(arguments));

        const Value result = pass.lowering().call(function, std::move(arguments));
        return kind == "distortion" ? sampleLayer(pass.code(), layer, result.data) : pass.asColor(result, function);
    }));
}

}  // namespace kiln::metal
